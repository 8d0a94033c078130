package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// answering starts the line, under a bare "yes", that says what it was a yes to.
const answering = "\nIn answer to: "

// dialogue returns what the user said, and the agent's last word on each request.
func dialogue(rows []memory.Row, budget int) []memory.Entry {
	// Older replies than these would be dropped unseen.
	shownFrom := len(rows)
	for prompts := 0; shownFrom > 0 && prompts < mostSaid(budget); {
		if shownFrom--; isPrompt(&rows[shownFrom]) {
			prompts++
		}
	}
	var entries []memory.Entry
	for i := range rows {
		row := &rows[i]
		switch {
		case row.Role == memory.RoleUser:
			said := quoting(row, topicFollowUp, row.Text)
			if row.Via == memory.ViaCommand {
				said.Text = strings.TrimSpace(row.Tool + " " + row.Text)
			}
			entries = append(entries, instructions(said)...)
			said.Text = excerpt(tidy(said.Text), max(budget/4, lineChars/2))
			if opensRequest(row) {
				said.Topic = topicRequest
			}
			if kind := prose.ReplyOf(row.Text); i > 0 && rows[i-1].Role == memory.RoleAssistant && (kind == prose.Accepts || kind == prose.Amends) {
				said.Topic = topicRequest
				said.Text += answering + ending(oneLine(reply(rows[i-1].Text)), min(budget/10, 3*lineChars))
				cite(&said, &rows[i-1])
			}
			entries = append(entries, said)
		case row.Role == memory.RolePlan && (i == 0 || rows[i-1].Role != memory.RoleResult):
			// A plan that answers no call was handed over as the request.
			entries = append(entries, quoting(row, topicRequest, "Carry out the approved plan: "+title(row.Text)))
		case i >= shownFrom && row.Role == memory.RoleAssistant && row.Closing && (i == len(rows)-1 || isPrompt(&rows[i+1])):
			entries = append(entries, quoting(row, topicOutcome, excerpt(reply(row.Text), budget/6)))
		}
	}
	return entries
}

func isPrompt(row *memory.Row) bool {
	return row.Role == memory.RoleUser || row.Role == memory.RolePlan
}

// opensRequest reports whether a row asks for something new, rather than
// steering or approving what is under way.
func opensRequest(row *memory.Row) bool {
	kind := prose.ReplyOf(row.Text)
	return row.Role == memory.RoleUser && (row.Via == "" || row.Via == memory.ViaCommand) &&
		kind != prose.Accepts && kind != prose.GoesOn && !isOnlyRules(row.Text)
}

// HasRequest reports whether the user asks for something new in the rows.
func HasRequest(rows []memory.Row) bool {
	return slices.ContainsFunc(rows, func(row memory.Row) bool { return opensRequest(&row) })
}

// reply returns the agent's Markdown as plain lines, without its blocks of code
// and the exclamation that it opens with.
func reply(s string) string {
	var lines []string
	for _, p := range prose.Paragraphs(safe(s)) {
		switch {
		case p.Heading:
			p.Text = strings.TrimSuffix(p.Text, ":") + ":"
		case p.Label != "":
			p.Text = p.Label + ". " + p.Text
		case p.Item:
			p.Text = bullet + p.Text
		}
		lines = append(lines, p.Text)
	}
	s = strings.Join(lines, "\n")
	if cheer, rest, ok := strings.Cut(s, "!"); ok && len(cheer) < 25 && len(rest) > 20 && rest[0] <= ' ' && !prose.Parse(cheer).Says("done", "fixed", "pass", "yes", "no") {
		return rest[1:]
	}
	return s
}

// progress returns the agent's latest words and calls, if it had not finished.
func progress(rows []memory.Row, calls []call, budget int) []memory.Entry {
	const mostSteps = 6
	if n := len(rows); n == 0 || rows[n-1].Role == memory.RoleAssistant && rows[n-1].Closing {
		return nil
	}
	var entries []memory.Entry
	said, steps := 0, 0
	for i := len(rows) - 1; i >= 0 && !isPrompt(&rows[i]) && (said < 3 || steps < mostSteps); i-- {
		switch row := &rows[i]; row.Role {
		case memory.RoleAssistant:
			// Before the last, a short message only announces the next call.
			if text := oneLine(reply(row.Text)); said == 0 || said < 3 && length(text) > lineChars {
				said++
				entries = append(entries, quoting(row, topicProgress, "Said: "+excerpt(text, budget/8/said)))
			}
		case memory.RoleCall:
			step := calls[len(calls)-1].describe()
			calls = calls[:len(calls)-1]
			if step != "" && steps < mostSteps && !slices.ContainsFunc(entries, func(e memory.Entry) bool { return e.Text == step }) {
				entries, steps = append(entries, quoting(row, topicStep, step)), steps+1
			}
		}
	}
	slices.Reverse(entries)
	return entries
}
