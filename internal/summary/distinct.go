package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// mostSaid is more of the user's messages than a budget could ever show.
func mostSaid(budget int) int { return 12 + budget/40 }

// distinct returns the entries as a fitting takes them: without the dialogue that
// is too old to be shown, and with nothing said twice. Each message is followed by
// the statements in it, which outlive it if it is now cut or dropped.
func distinct(entries []memory.Entry, budget int) []memory.Entry {
	goal, live := slices.IndexFunc(entries, isRequest), liveFrom(entries)
	var out, replies []memory.Entry // the latest first
	seen := map[string]bool{}
	add := func(e memory.Entry) bool {
		key := strings.ToLower(e.Text)
		if fromUser(e) {
			key = topicRequest + key
		} else if e.Topic == topicRule {
			key = topicRule + key
		}
		repeated := seen[key] && e.Topic != topicOutcome && e.Topic != topicTodo && prose.ReplyOf(e.Text) != prose.Accepts
		if seen[key] = true; !repeated && e.Text != "" {
			out = append(out, e)
		}
		return !repeated
	}
	said := 0
	for i, e := range slices.Backward(entries) {
		switch {
		case e.Topic == topicOutcome:
			replies = append(replies, e)
		case !fromUser(e):
			add(e)
		case said >= mostSaid(budget) && i != goal && i != live:
			replies = nil
		default:
			if said++; i < live {
				e.Text, _, _ = strings.Cut(e.Text, answering) // the reply before it shows that
			}
			before := len(out)
			if out = append(out, replies...); !add(e) {
				out = out[:before] // it was asked again later, and its replies go with it
			}
			replies = nil
		}
		if said < mostSaid(budget) && (inDialogue(e) || e.Topic == topicProgress) {
			for _, statement := range slices.Backward(lasting(e)) {
				if isStatement(statement) && !strings.Contains(statement.Text, "…") {
					add(statement)
				}
			}
		}
	}
	out = append(out, replies...)
	slices.Reverse(out)
	return out
}
