package extractive

import (
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// userPassages returns the sentences that a user typed, without what they pasted in.
func userPassages(row *memory.Row) []prose.Passage {
	if row.Via == memory.ViaAnswer {
		var out []prose.Passage
		for _, a := range answersIn(row.Text) {
			out = append(out, prose.Passages(a.answer)...)
		}
		return out
	}
	return prose.Typed(row.Text)
}

// reply is a user's answer to a question that the agent asked with a tool.
type reply struct{ question, answer string }

// settles reports whether the pair decides something about the project. A reply
// may ask back or leave the choice to the agent, and a question may be about the talk itself.
func (a reply) settles() bool {
	question, answer := prose.Parse(a.question), prose.Parse(a.answer)
	steers := question.Says("questions", "discuss", "proceed", "continue", "ahead") || question.Starts(prose.Proposal) && question.Says("me") ||
		question.Starts(prose.Question|prose.Condition) && question.Says("ready") || question.Says("approach", "option", "direction") && len(question.Terms()) <= 3
	return !steers && !answer.Asks() && !answer.Has(prose.Hedge) && !answer.Says("decide", "depend", "depends", "whatever")
}

// answersIn reads "question"="answer" pairs.
func answersIn(pairs string) []reply {
	var out []reply
	for {
		head, tail, found := strings.Cut(pairs, `"="`)
		if !found {
			return out
		}
		_, question, _ := strings.Cut(head, `"`)
		end := strings.LastIndexByte(tail, '"')
		if next := strings.Index(tail, `"="`); next >= 0 {
			end = max(strings.LastIndex(tail[:next], `", "`), strings.LastIndex(tail[:next], "\"\n\""))
		}
		if end < 0 {
			return out
		}
		out = append(out, reply{question, strings.TrimSuffix(tail[:end], " (Recommended)")})
		pairs = tail[end+1:]
	}
}
