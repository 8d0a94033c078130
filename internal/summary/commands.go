package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

// commandLine returns commands without what only moves them or trims their output.
func commandLine(commands []shell.Command) string {
	lines := make([]string, len(commands))
	for i, command := range commands {
		lines[i] = command.String()
	}
	return excerpt(oneLine(strings.Join(lines, " && ")), lineChars*3/4)
}

// checks returns how each command ended when last run, and each edit that was
// tried and never made, oldest first.
func checks(calls []call) []memory.Entry {
	// A failure is stale once the agent has done this much more and not come back to it.
	const horizon = 60
	var entries []memory.Entry
	seen, edited := map[string]bool{}, map[string]bool{}
	for i, c := range slices.Backward(calls) {
		if c.Action == memory.ActionEdit {
			for _, name := range c.files {
				edited[name] = edited[name] || !c.failed()
			}
		}
		if c.Action != memory.ActionRun || c.result == nil {
			continue
		}
		work := slices.DeleteFunc(shell.Parse(c.Text), shell.Command.LooksAround)
		command := commandLine(work)
		if seen[command] || command == "" {
			continue
		}
		seen[command] = true
		switch fault := excerpt(oneLine(cmp.Or(shell.ErrorLine(c.result.Text), c.result.Text)), lineChars); {
		case !work[len(work)-1].Failed(c.result):
			entries = append(entries, quoting(c.Row, topicCommand, span(command)+" succeeded"))
		case len(calls)-i <= horizon && !seen[withoutDigits(fault)]:
			seen[withoutDigits(fault)] = true
			e := quoting(c.Row, topicFailure, span(command)+" failed when last run: "+fault)
			cite(&e, c.result)
			entries = append(entries, e)
		}
	}
	slices.Reverse(entries)

	for _, c := range calls {
		for _, name := range c.files {
			if c.Action == memory.ActionEdit && !edited[name] {
				edited[name] = true
				entries = append(entries, quoting(c.Row, topicFailure, span(name)+" was not changed: the edit failed or was refused"))
			}
		}
	}
	return entries
}

// withoutDigits makes two reports of one fault alike, whatever their times and line numbers.
func withoutDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, s)
}
