package prose

import (
	"slices"
	"strings"
)

// Reply is what a user's message does with the work that is under way.
type Reply int

// The kinds of reply.
const (
	Says    Reply = iota // it has something of its own to say
	Accepts              // it takes up, declines or picks among what the agent offered: "yes", "option 2"
	Amends               // it takes that up and adds a few words: "yes, but as CSV"
	GoesOn               // it only thanks or praises the agent, or tells it to go on
)

// ReplyOf tells what kind of reply a message is.
func ReplyOf(message string) Reply {
	const (
		longest   = 60
		accepting = " y yes yeah yep yup sure option 好 的 は い "
		agreeing  = " ok okay k go ahead do it that please sounds good lgtm great no nope and both 1 2 3 4 a b c "
		goingOn   = " continue on carry keep going proceed resume try again retry thanks thank you from where left off 继 续 続 け て "
	)
	if len(message) > longest {
		if OnlyThanks(message) {
			return GoesOn
		}
		return Says
	}
	all := words(message)
	among := func(list string) func(Word) bool {
		return func(w Word) bool { return isOneOf(w, list) }
	}
	bare := len(slices.DeleteFunc(slices.Clone(all), among(accepting+agreeing+goingOn))) == 0
	switch lower := strings.ToLower(message); {
	case bare && slices.ContainsFunc(all, among(goingOn)), strings.HasSuffix(strings.TrimRight(lower, ".!"), ", continue"):
		return GoesOn
	case bare:
		return Accepts
	case OnlyThanks(message):
		return GoesOn
	case among(accepting)(all[0]), strings.HasPrefix(lower, "go with "), strings.HasPrefix(lower, "let's do "):
		return Amends
	}
	return Says
}

// IsCheer reports whether the few words before an exclamation mark, such as
// "Perfect", tell nothing of how the work went.
func IsCheer(exclamation string) bool {
	const longest = 24
	return len(exclamation) <= longest && !Parse(exclamation).Says("done", "fixed", "pass", "passed", "passes", "clean", "works", "yes", "no")
}

// AnswersAlike reports whether two lines of the form "question → reply" give the same reply:
// both a yes, both a no, or one that has all the terms of the other.
func AnswersAlike(a, b string) bool {
	x, y := replyIn(a), replyIn(b)
	if x.SaysFirst("yes", "no") || y.SaysFirst("yes", "no") {
		return x.SaysFirst("yes") == y.SaysFirst("yes") && x.SaysFirst("no") == y.SaysFirst("no")
	}
	s, t := x.Terms(), y.Terms()
	return x.Text == y.Text || min(len(s), len(t)) > 0 && x.Has(Negation) == y.Has(Negation) && (s.Within(t) || t.Within(s))
}

func replyIn(line string) Sentence {
	_, reply, _ := strings.Cut(line, " → ")
	if len(reply) > 3 && reply[1:3] == ": " { // an option's letter
		reply = reply[3:]
	}
	return Parse(reply)
}
