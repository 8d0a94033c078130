package digest

import (
	"strings"

	"github.com/mem-engine/mem/memory"
)

// The phrases below are written as [plain] gives them.
const (
	fillers = "please|also|and|but|so|ok|okay|oh|btw|just|note|important|remember|remember to|remember that|rule|again|actually"
	// standing opens an instruction that says that it lasts, and lasting marks one anywhere.
	standing = "always|never|dont ever|do not ever|whenever|every time|each time|under no circumstances"
	lasting  = "from now on|going forward|in future|should always|should never|must always|must never|you never|we never|we always|" +
		"to always|to never|and never|but never|and always|whole session|rest of this session|永远|总是|一律|从现在|絶対|必ず|常に|今後"
	// directing opens an instruction that may last, and preferring marks one anywhere.
	directing  = "dont|do not|no need|stop|avoid|make sure|be sure|ensure|only|prefer|keep|use|stick|no more|we use|we dont|we do not|we should|we must"
	preferring = "must|mustnt|should not|shouldnt|i prefer|id prefer|i dont want|i do not want|we dont want|i told you|not allowed|" +
		"please dont|please do not|but dont|and dont|but do not|and do not|不要|必须|禁止|しないで"
	// passing marks what holds for the moment only.
	passing = "for now|yet|this time|right now|for the moment|never mind|dont know|dont think|dont see|dont understand|dont worry|" +
		"dont care|dont get|keep going|must be something|must have"

	assents = "y|yes|yeah|yep|yup|sure|ok|okay|k|go|go ahead|go on|do it|do that|continue|proceed|carry on|keep going|resume|try again|" +
		"retry|please|thanks|thank you|sounds good|lgtm|great|good|option|no|nope|1|2|3|a|b|c|继续|好|好的|はい|続けて"

	deciding = "instead of|rather than|decided|decision|chose|going with|go with|root cause|the problem is|the problem was|the issue is|" +
		"the issue was|the bug is|the bug was|the cause|the fix is|the fix was|the solution is|caused by|turns out|because|switched to|ruled out"
	musing = "let me|lets|maybe|might|perhaps|could|would|wait|i think|if|actually|unless"
)

// isAssent reports whether a message only agrees, declines or says to go on.
func isAssent(message string) bool {
	if len(message) > 60 {
		return false
	}
	words, more := plain(message), true
	for more && len(words) > 1 {
		words, more = after(words, assents)
	}
	return strings.TrimSpace(words) == ""
}

// instructions returns the sentences of a user's message that say how to work.
func instructions(said memory.Entry) []memory.Entry {
	const longest, pasted = 300, 2000
	message := withoutCode(said.Text)
	var found []memory.Entry
	for _, sentence := range sentences(message) {
		if length(sentence) > longest || strings.HasPrefix(sentence, ">") || strings.HasPrefix(sentence, `"`) || strings.HasSuffix(sentence, "?") {
			continue
		}
		words := plain(sentence)
		for filler := true; filler && len(words) > 1; {
			words, filler = after(words, fillers)
		}
		// What follows a label or a clause opens too: "One rule: never push."
		clause := " "
		if i := strings.LastIndexAny(sentence, ":,;"); i >= 0 {
			clause = plain(sentence[i+1:])
		}
		e := said
		switch e.Text = sentence; {
		case len(words) < 10 || says(words, passing):
			continue
		case opens(words, standing) || opens(clause, standing) || says(words, lasting):
			e.Topic = topicRule
		case len(message) < pasted && (opens(words, directing) || opens(clause, "dont|do not") || says(words, preferring)):
			e.Topic = topicWish
		default:
			continue
		}
		found = append(found, e)
	}
	return found
}

// isDecision reports whether one of the agent's sentences states a choice or a
// cause, and makes sense alone.
func isDecision(sentence string) bool {
	if len(sentence) < 40 || len(sentence) > 260 || strings.HasSuffix(sentence, "?") {
		return false
	}
	words := plain(sentence)
	return says(words, deciding) && !says(words, musing) && !opens(words, "this|that|it|its|they|these|but|so|and|which|or")
}
