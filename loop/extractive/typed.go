package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// pastedLength is the length of prose past which a message was more likely pasted than typed.
const pastedLength = 1200

// userPassages returns the sentences that a user typed, without what they pasted in.
func userPassages(row *memory.Row) []passage {
	if row.Via == memory.ViaAnswer {
		var out []passage
		for _, a := range answersIn(row.Text) {
			out = append(out, passages(a.answer)...)
		}
		return out
	}
	all := slices.DeleteFunc(passages(row.Text), func(p passage) bool {
		return p.paragraph.AfterOutput && !p.Has(prose.Person|prose.Standing|prose.Norm|prose.Ban)
	})
	all = withoutInlinePaste(all)
	switch {
	case len(all) == 0 || mentions(all, prose.Template) && len(row.Text) > pastedLength/2:
		return nil
	case isReview(all):
		// What introduces a pasted review is still the user's.
		if all[0].Has(prose.Person) && !all[0].Has(prose.Review) {
			return all[:1]
		}
		return nil
	case isPasted(all):
		// A person types before and after what they paste.
		first, last := all[0].paragraph, all[len(all)-1].paragraph
		return slices.DeleteFunc(all, func(p passage) bool {
			return p.paragraph != first && p.paragraph != last || p.paragraph.Item || p.paragraph.Under != "" && !p.Has(prose.Person)
		})
	}
	return all
}

// withoutInlinePaste cuts what follows "I get this warning: …" on the same line.
func withoutInlinePaste(message []passage) []passage {
	var pasted *prose.Paragraph
	return slices.DeleteFunc(message, func(p passage) bool {
		if p.paragraph == pasted {
			return !p.Has(prose.Person | prose.Request)
		}
		if lead, _, found := strings.Cut(p.Text, ": "); found && p.Has(prose.Person) &&
			prose.Parse(lead).Says("warning", "warnings", "error", "errors", "log", "logs", "output") {
			pasted = p.paragraph
		}
		return false
	})
}

// isPasted reports whether a message is too long to have been typed. A list of
// conventions is the user's however long it is.
func isPasted(message []passage) bool {
	length, orders := 0, 0
	for _, p := range message {
		length += len(p.Text)
		orders += btoi(p.Has(prose.Standing | prose.Ban | prose.Directive | prose.Preference))
	}
	return length > pastedLength && 2*orders < len(message)
}

// isReview reports whether a message reads like a reviewer's finding: it has a
// bot's phrases, or describes code at length and speaks of no one.
func isReview(message []passage) bool {
	const long = 180
	length, names, personal := 0, 0, false
	for _, p := range message {
		if p.Has(prose.Review) && len(message) > 1 {
			return true
		}
		length += len(p.Text)
		names += p.Names()
		personal = personal || p.Has(prose.Person|prose.Standing|prose.Preference)
	}
	return length > long && names > 0 && !personal && opensDescription(message[0].Words)
}

func opensDescription(words []prose.Word) bool {
	return len(words) > 0 && strings.Contains(" the this when after if in ", " "+words[0].Text+" ")
}

// answer is a user's reply to a question that the agent asked with a tool.
type answer struct{ question, answer string }

// settles reports whether the pair decides something about the project. A reply
// may ask back or leave the choice to the agent, and a question may be about the talk itself.
func (a answer) settles() bool {
	question, reply := prose.Parse(a.question), prose.Parse(a.answer)
	steers := question.Says("questions", "discuss", "proceed", "continue", "ahead") || question.Starts(prose.Proposal) && question.Says("me") ||
		question.Starts(prose.Question|prose.Condition) && question.Says("ready") || question.Says("approach", "option", "direction") && len(question.Terms()) <= 3
	return !steers && !reply.Asks() && !reply.Has(prose.Hedge) && !reply.Says("decide", "depend", "depends", "whatever")
}

// answersIn reads "question"="answer" pairs.
func answersIn(pairs string) []answer {
	var out []answer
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
		out = append(out, answer{question, strings.TrimSuffix(tail[:end], " (Recommended)")})
		pairs = tail[end+1:]
	}
}
