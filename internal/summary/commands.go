package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// line returns some of the call's commands, without what only moves them or trims their output.
func (c call) line(commands []shell.Command) string {
	lines := make([]string, len(commands))
	for i, command := range commands {
		if lines[i] = command.String(); command.CommitMessage() != "" {
			lines[i] = "git commit"
		}
	}
	return span(excerpt(c.local(strings.Join(lines, " && ")), lineChars))
}

// local returns a text on one line, with its paths counted from the call's folder.
func (c call) local(s string) string {
	if len(c.Dir) > 1 {
		s = strings.ReplaceAll(s, c.Dir+"/", "")
	}
	return oneLine(s)
}

// faults returns the n lines of the call's output that best say what went wrong.
func (c call) faults(n int) []string {
	if lines := shell.ErrorLines(c.result.Text, n); len(lines) > 0 {
		return lists.Map(lines, func(line string) string { return excerpt(c.local(line), lineChars+lineChars/4) })
	}
	return []string{excerpt(c.local(c.result.Text), lineChars)}
}

// checks returns how each command ended when last run, the faults met on the
// way, and each edit that was tried and never made, oldest first.
func checks(calls []call) []memory.Entry {
	// A failure is stale once the agent has done this much more and not come back to it.
	const horizon, openFaultLines = 60, 3
	var entries []memory.Entry
	// passed holds each command that has run, and whether its last run passed.
	passed, faults := map[string]bool{}, map[string]bool{}
	editedSince := false
	for i, c := range slices.Backward(calls) {
		editedSince = editedSince || c.Action == memory.ActionEdit && !c.failed()
		work := c.work()
		if len(work) == 0 || c.result == nil {
			continue
		}
		failed, last, mended := work[len(work)-1].Failed(c.result), false, true
		for _, command := range work {
			if _, ran := passed[command.String()]; !ran {
				passed[command.String()], last = !failed, true
			}
			mended = mended && passed[command.String()]
		}
		if !failed {
			if last {
				entries = append(entries, quoting(c.Row, topicCommand, c.success(work, editedSince)))
			}
			continue
		}
		fault := strings.Join(c.faults(1), "")
		kind := digits().ReplaceAllString(fault, "")
		if faults[kind] {
			continue
		}
		faults[kind] = true
		e := quoting(c.Row, topicSetback, c.line(work))
		switch {
		case shell.ShowsInterruption(c.result.Text):
			e.Text, c.remark = e.Text+" was stopped or refused", nil
		case mended:
			e.Text += " passed in the end, but first failed: " + fault
		case last && len(calls)-i <= horizon:
			e.Topic, e.Text = topicFailure, e.Text+" failed when last run: "+strings.Join(c.faults(openFaultLines), "\n")
		default:
			e.Text += " failed: " + fault
		}
		if cite(&e, c.result); c.remark != nil && !onlyAnnounces(reply(c.remark.Text)) {
			e.Text += "\n" + saidLabel + excerpt(oneLine(reply(c.remark.Text)), lineChars+lineChars/5)
			cite(&e, c.remark)
		}
		entries = append(entries, e)
	}
	slices.Reverse(entries)
	return append(entries, unmade(calls)...)
}

// work returns the call's commands, if it runs any, without those that only look around.
func (c call) work() []shell.Command {
	if c.Action != memory.ActionRun {
		return nil
	}
	return slices.DeleteFunc(shell.Parse(c.Text), shell.Command.LooksAround)
}

// success says what a call's commands achieved.
func (c call) success(work []shell.Command, editedSince bool) string {
	for _, command := range work {
		if subject, _, _ := strings.Cut(command.CommitMessage(), "\n"); subject != "" {
			said := "Committed " + span(excerpt(oneLine(subject), lineChars))
			if slices.ContainsFunc(work, func(c shell.Command) bool { return c.Task() == "git push" }) {
				said += " and pushed"
			}
			return said
		}
	}
	said := c.line(work) + " succeeded"
	if address := strings.TrimSpace(c.result.Text); strings.HasPrefix(address, "https://") { // of what it made
		return said + ": " + excerpt(oneLine(strings.Fields(address)[0]), lineChars)
	}
	if editedSince && work[len(work)-1].IsRoutine() {
		return said + ", before the latest edit"
	}
	return said
}

// unmade returns an entry for each file of which every edit failed.
func unmade(calls []call) []memory.Entry {
	_, made := editsIn(calls)
	var entries []memory.Entry
	for _, c := range calls {
		for _, name := range c.files {
			if c.Action == memory.ActionEdit && made[name] == 0 {
				made[name]++
				entries = append(entries, quoting(c.Row, topicFailure, span(name)+" was not changed: the edit failed or was refused"))
			}
		}
	}
	return entries
}

// digits are left out to make two reports of one fault alike, whatever their times and line numbers.
var digits = text.Pattern(`\d+`)
