package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// answering starts the line, under a bare "yes", that says what it was a yes to.
const answering = "\nIn answer to: "

// answerMark stands between a question that the agent put with a tool and the user's answer.
const answerMark = " → "

// longestMessage is the most characters of one message that a fitting chooses among.
const longestMessage = 12_000

// dialogue returns what the user said, the agent's reports on each request, and the latest approved plan.
func dialogue(rows []memory.Row, budget int) []memory.Entry {
	// Older replies than these would be dropped unseen.
	shownFrom := len(rows)
	for prompts := 0; shownFrom > 0 && prompts < mostSaid(budget); {
		if shownFrom--; isPrompt(&rows[shownFrom]) {
			prompts++
		}
	}
	var entries []memory.Entry
	turn := 0 // where the agent's turn began
	for i := range rows {
		row := &rows[i]
		if !isPrompt(row) {
			continue
		}
		if i > shownFrom {
			entries = append(entries, reports(rows[turn:i])...)
		}
		turn = i + 1
		if row.Role == memory.RoleUser {
			if idle, pleasantries := asksNothing(rows, i); idle {
				turn += pleasantries
				continue
			}
			entries = append(entries, request(rows[:i], row, budget)...)
			continue
		}
		if i == 0 || rows[i-1].Role != memory.RoleResult {
			// A plan that answers no call was handed over as the request.
			entries = append(entries, quoting(row, topicRequest, "Carry out the approved plan: "+title(row.Text)))
		}
		entries = slices.DeleteFunc(entries, func(e memory.Entry) bool { return e.Topic == topicPlan })
		entries = append(entries, quoting(row, topicPlan, reply(row.Text)))
	}
	if isFinished(rows) {
		entries = append(entries, reports(rows[turn:])...)
	}
	return entries
}

// asksNothing reports whether the i-th row is mere praise or thanks, and how many rows
// after it only return the courtesy. Praise that the agent takes for a yes is an answer.
func asksNothing(rows []memory.Row, i int) (idle bool, pleasantries int) {
	if via := rows[i].Via; via == memory.ViaAnswer || via == memory.ViaCommand || !prose.OnlyThanks(rows[i].Text) {
		return false, 0
	}
	turn := rows[i+1:]
	if end := slices.IndexFunc(turn, func(row memory.Row) bool { return isPrompt(&row) }); end >= 0 {
		turn = turn[:end]
	}
	acted := slices.ContainsFunc(turn, func(row memory.Row) bool { return row.Role != memory.RoleAssistant || isReport(reply(row.Text)) })
	if !acted && len(turn) > 0 {
		return true, len(turn)
	}
	asked := i > 0 && rows[i-1].Role == memory.RoleAssistant && strings.Contains(ending(oneLine(reply(rows[i-1].Text)), lineChars), "?")
	return !asked && prose.ReplyOf(rows[i].Text) != prose.Accepts, 0
}

// isFinished reports whether the rows end with the agent's last word.
func isFinished(rows []memory.Row) bool {
	return len(rows) == 0 || rows[len(rows)-1].Role == memory.RoleAssistant && rows[len(rows)-1].Closing
}

// request returns the instructions in a user's row, and then the row itself.
func request(before []memory.Row, row *memory.Row, budget int) []memory.Entry {
	said := quoting(row, topicFollowUp, row.Text)
	switch row.Via {
	case memory.ViaCommand:
		said.Text = strings.TrimSpace(row.Tool + " " + row.Text)
	case memory.ViaAnswer:
		said.Text = strings.Trim(strings.NewReplacer(`"="`, answerMark, `", "`, "\n", "\"\n\"", "\n").Replace(row.Text), `"`)
	}
	instructions := lasting(said)
	if said.Text = excerpt(tidy(said.Text), longestMessage); opensRequest(row) {
		said.Topic = topicRequest
	}
	kind := prose.ReplyOf(row.Text)
	answers := kind == prose.Accepts || kind == prose.Amends || prose.OnlyThanks(row.Text)
	if n := len(before); n > 0 && before[n-1].Role == memory.RoleAssistant && answers {
		said.Topic = topicRequest
		said.Text += answering + ending(oneLine(reply(before[n-1].Text)), min(budget/10, 2*lineChars))
		cite(&said, &before[n-1])
	}
	return append(instructions, said)
}

// reports returns what the agent told the user in a turn that is over: its last
// message, and the long ones before it.
func reports(turn []memory.Row) []memory.Entry {
	const most = 4
	var entries []memory.Entry
	for i := len(turn) - 1; i >= 0 && len(entries) < most; i-- {
		if row := &turn[i]; row.Role == memory.RoleAssistant {
			if said := reply(row.Text); row.Closing && i == len(turn)-1 || isReport(said) || len(entries) == 0 && !onlyAnnounces(said) {
				entries = append(entries, quoting(row, topicOutcome, said))
			}
		}
	}
	slices.Reverse(entries)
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
