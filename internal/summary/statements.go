package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// instructions returns the sentences of a user's message that say how to work.
func instructions(said memory.Entry) []memory.Entry {
	var found []memory.Entry
	for _, p := range prose.Typed(safe(said.Text)) {
		switch said.Text = p.Text; {
		case !prose.IsWhole(p.Sentence) || p.Asks() || p.Has(prose.Momentary) || p.Starts(prose.Pointer|prose.Pronoun):
			continue
		case p.Has(prose.Standing):
			said.Topic = topicRule
		case p.Has(prose.Ban | prose.Preference | prose.Directive | prose.Norm), p.Says("leave") && p.Says("alone"):
			said.Topic = topicWish
		default:
			continue
		}
		found = append(found, said)
	}
	return found
}

// isOnlyRules reports whether a message is nothing but standing instructions.
func isOnlyRules(message string) bool {
	all := prose.Passages(message)
	return len(all) > 0 && !slices.ContainsFunc(all, func(p prose.Passage) bool { return !p.Starts(prose.Standing) })
}

// stated returns the sentences of an agent's message that make sense out of their place.
func stated(message string) []prose.Passage {
	return slices.DeleteFunc(prose.Passages(safe(message)), func(p prose.Passage) bool {
		return len(p.Text) < 40 || len(p.Text) > longLine || p.Asks() || p.Dangles() || p.Starts(prose.Narration|prose.Hedge|prose.Condition)
	})
}

// decisionsIn returns the sentences of an agent's message that give a choice or a cause.
func decisionsIn(said memory.Entry) []memory.Entry {
	var found []memory.Entry
	for _, p := range stated(said.Text) {
		if p.Has(prose.Choice|prose.Cause|prose.Remedy) || p.Says("because", "instead", "rather") {
			said.Topic, said.Text = topicDecision, strings.TrimSuffix(p.Text, ":")
			found = append(found, said)
		}
	}
	return found
}
