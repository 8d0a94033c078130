package digest

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/own"
	"github.com/mem-engine/mem/memory"
)

// MainThread returns those of a session's rows that a digest may be made from.
func MainThread(rows []memory.Row) []memory.Row {
	return own.WithoutContract(slices.DeleteFunc(slices.Clone(rows), func(row memory.Row) bool {
		return row.Subagent || row.Role == memory.RoleSummary
	}), "")
}

// Read returns the digest of some consecutive rows, for about the given number
// of characters. It is yet to be fitted.
func Read(rows []memory.Row, budget int) []memory.Entry {
	focus := newFocus(rows)
	calls := pair(rows)
	entries := slices.Concat(
		dialogue(rows, budget),
		plan(rows, focus, budget),
		todo(calls),
		progress(rows, calls, budget),
		decisions(rows),
		checks(calls),
		consulted(calls, budget),
	)

	// Code gets the room that words leave, and shows what they do not.
	words := fit(entries, budget, firstClaims)
	focus.cover(Text(words))
	focus.cover(strings.Join(ChangedFiles(rows), " "))
	room := budget - size(words) - namesRoom(budget)
	entries = append(entries, code(calls, focus, min(room, budget*codeShare/100))...)
	return append(entries, focus.names(rows, namesRoom(budget))...)
}

// dialogue returns what the user said, and the agent's last word on each request.
func dialogue(rows []memory.Row, budget int) []memory.Entry {
	var entries []memory.Entry
	for i := range rows {
		row := &rows[i]
		switch {
		case row.Role == memory.RoleUser:
			topic, said := topicFollowUp, row.Text
			if opensRequest(row) {
				topic = topicRequest
			}
			if row.Via == memory.ViaCommand {
				said = strings.TrimSpace(row.Tool + " " + said)
			}
			entries = append(entries, instructions(quoting(row, topic, said))...)
			entries = append(entries, quoting(row, topic, excerpt(tidy(said), budget/4)))
		case row.Role == memory.RolePlan && (i == 0 || rows[i-1].Role != memory.RoleResult):
			// A plan that answers no call was handed over as the request.
			entries = append(entries, quoting(row, topicRequest, "Carry out the approved plan: "+title(row.Text)))
		case row.Role == memory.RoleAssistant && row.Closing && (i == len(rows)-1 || isPrompt(&rows[i+1])):
			entries = append(entries, quoting(row, topicOutcome, excerpt(tidy(row.Text), budget/6)))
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
	return row.Role == memory.RoleUser && (row.Via == "" || row.Via == memory.ViaCommand) && !isAssent(row.Text)
}

// HasRequest reports whether the user asks for something new in the rows.
func HasRequest(rows []memory.Row) bool {
	return slices.ContainsFunc(rows, func(row memory.Row) bool { return opensRequest(&row) })
}

// progress returns the agent's latest words and calls, if it had not finished.
func progress(rows []memory.Row, calls []call, budget int) []memory.Entry {
	const mostWords, mostSteps = 3, 5
	if n := len(rows); n == 0 || rows[n-1].Role == memory.RoleAssistant && rows[n-1].Closing {
		return nil
	}
	var entries []memory.Entry
	start := len(rows)
	for ; start > 0 && !isPrompt(&rows[start-1]); start-- {
		if row := &rows[start-1]; row.Role == memory.RoleAssistant && len(entries) < mostWords {
			limit := budget / 8 / (1 + len(entries))
			entries = append(entries, quoting(row, topicProgress, excerpt(oneLine(withoutCode(row.Text)), limit)))
		}
	}
	steps := 0
	for _, c := range slices.Backward(calls) {
		if c.at < start || steps == mostSteps {
			break
		}
		step := c.describe()
		if step != "" && !slices.ContainsFunc(entries, func(e memory.Entry) bool { return e.Text == step }) {
			entries, steps = append(entries, quoting(c.Row, topicStep, step)), steps+1
		}
	}
	slices.Reverse(entries)
	return entries
}

// todo returns what is open on the agent's latest list.
func todo(calls []call) []memory.Entry {
	for _, c := range slices.Backward(calls) {
		if c.Action != memory.ActionTodo {
			continue
		}
		var entries []memory.Entry
		var done []string
		for line := range strings.Lines(c.Text) {
			if item, ok := strings.CutPrefix(line, "[x] "); ok {
				done = append(done, oneLine(item))
			} else if strings.HasPrefix(line, "[ ] ") {
				entries = append(entries, quoting(c.Row, topicTodo, excerpt(oneLine(line), lineChars)))
			}
		}
		if len(done) > 0 {
			entries = append(entries, quoting(c.Row, topicTodo, excerpt("[x] "+strings.Join(done, "; "), 2*lineChars)))
		}
		return entries
	}
	return nil
}

// plan returns the latest approved plan: its headings and its lines about what
// is now in focus, as many as fit.
func plan(rows []memory.Row, focus *focus, budget int) []memory.Entry {
	for i := len(rows) - 1; i >= 0; i-- {
		if rows[i].Role != memory.RolePlan {
			continue
		}
		var lines []*candidate
		for line := range strings.Lines(withoutCode(rows[i].Text)) {
			heading := strings.HasPrefix(line, "#")
			if line = excerpt(unmarked(line), lineChars); len(strings.Fields(line)) >= 3 && !isTable(line) {
				c := focus.candidate(line, 1)
				if c.base = 2 / float64(2+len(lines)); heading {
					c.base += 0.5
				}
				lines = append(lines, c)
			}
		}
		var entries []memory.Entry
		for _, c := range focus.clone().choose(lines, budget*planShare/100) {
			entries = append(entries, quoting(&rows[i], topicPlan, c.text))
		}
		return entries
	}
	return nil
}

// decisions returns the agent's sentences that give a choice or a cause.
func decisions(rows []memory.Row) []memory.Entry {
	const most = 40
	var entries []memory.Entry
	seen := map[string]bool{}
	for i := len(rows) - 1; i >= 0 && len(entries) < most; i-- {
		if rows[i].Role != memory.RoleAssistant {
			continue
		}
		for _, sentence := range slices.Backward(sentences(withoutCode(rows[i].Text))) {
			if isDecision(sentence) && !seen[plain(sentence)] {
				seen[plain(sentence)] = true
				entries = append(entries, quoting(&rows[i], topicDecision, strings.TrimSuffix(sentence, ":")))
			}
		}
	}
	slices.Reverse(entries)
	return entries
}
