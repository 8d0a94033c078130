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

// AnswersAlike reports whether the replies in two lines of the form "question → reply" open with the same word.
func AnswersAlike(a, b string) bool {
	opening := func(line string) string {
		_, reply, _ := strings.Cut(line, " → ")
		if len(reply) > 3 && reply[1:3] == ": " { // an option's letter
			reply = reply[3:]
		}
		if said := words(reply); len(said) > 0 {
			return said[0].Text
		}
		return reply
	}
	return opening(a) == opening(b)
}
