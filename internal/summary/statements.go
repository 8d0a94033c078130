package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// statement is a sentence of a message, as the scorer sees it.
type statement struct {
	text string
	// lasts is how likely it is to be worth knowing later, from 0 to 1.
	lasts float64
	// topic is where it belongs if it is worth quoting alone, or else empty.
	topic string
}

func statementsIn(e memory.Entry) []statement {
	var found []statement
	if fromUser(e) {
		for _, p := range prose.Typed(safe(e.Text)) {
			switch {
			case !prose.IsWhole(p.Sentence) || p.Asks() || p.Has(prose.Momentary) || p.Starts(prose.Pointer|prose.Pronoun):
			case p.Has(prose.Standing):
				found = append(found, statement{p.Text, 1, topicRule})
			case p.Has(prose.Ban | prose.Preference | prose.Directive | prose.Norm), p.Says("leave") && p.Says("alone"):
				found = append(found, statement{p.Text, .5, topicWish})
			}
		}
		return found
	}
	for _, p := range prose.Passages(strings.TrimPrefix(e.Text, saidLabel)) {
		if len(p.Text) < 40 || len(p.Text) > longLine || p.Asks() || p.Dangles() || p.Starts(prose.Narration|prose.Hedge|prose.Condition) {
			continue
		}
		if p.Has(prose.Choice|prose.Cause|prose.Remedy) || p.Says("because", "instead", "rather") {
			found = append(found, statement{strings.TrimSuffix(p.Text, ":"), .4, topicDecision})
		}
	}
	return found
}

// lasting returns an entry for each sentence of a message that is worth quoting alone.
func lasting(e memory.Entry) []memory.Entry {
	var entries []memory.Entry
	for _, s := range statementsIn(e) {
		if e.Topic, e.Text = s.topic, s.text; s.topic != "" {
			entries = append(entries, e)
		}
	}
	return entries
}

// Findings returns the lasting sentences of the agent's latest messages, oldest first.
func Findings(rows []memory.Row) []memory.Entry {
	const most, mostBytes = 40, 256 << 10
	var entries []memory.Entry
	for i, read := len(rows)-1, 0; i >= 0 && len(entries) < most && read < mostBytes; i-- {
		if row := &rows[i]; row.Role == memory.RoleAssistant {
			read += len(row.Text)
			entries = append(lasting(quoting(row, topicOutcome, reply(row.Text))), entries...)
		}
	}
	return entries
}

// isOnlyRules reports whether a message is nothing but standing instructions.
func isOnlyRules(message string) bool {
	all := prose.Passages(message)
	return len(all) > 0 && !slices.ContainsFunc(all, func(p prose.Passage) bool { return !p.Starts(prose.Standing) })
}
