package summary

import (
	"slices"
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
	directing  = "dont|do not|no need|stop|avoid|make sure|be sure|ensure|only|prefer|keep|leave|use|stick|no more|we use|we dont|we do not|we should|we must"
	preferring = "must|mustnt|should not|shouldnt|i prefer|id prefer|i dont want|i do not want|we dont want|i told you|not allowed|" +
		"have to be|has to be|off limits|please dont|please do not|but dont|and dont|but do not|and do not|不要|必须|禁止|しないで"
	// passing marks what holds for the moment only.
	passing = "for now|yet|this time|right now|for the moment|never mind|dont know|dont think|dont see|dont understand|dont worry|" +
		"dont care|dont get|never happen|keep going|must be something|must have"

	assents = "y|yes|yeah|yep|yup|sure|ok|okay|k|go ahead|do it|do that|go|please|thanks|thank you|sounds good|lgtm|great|good|" +
		"option|no|nope|and|both|1|2|3|4|a|b|c|好|好的|はい"
	goingOn = "continue|go on|carry on|keep going|proceed|resume|try again|retry|继续|続けて"

	deciding = "instead of|rather than|decided|decision is|decision was|chose|going with|go with|root cause|the problem is|the problem was|the issue is|" +
		"the issue was|the bug is|the bug was|the cause|the fix is|the fix was|the solution is|caused by|turns out|because|switched to|ruled out"
	musing = "let me|lets|maybe|might|perhaps|could|would|wait|i think|if|actually|unless"
	// leaning opens a sentence that needs the one before, and narrating one that only announces a step.
	leaning   = "this|that|it|its|they|these|but|so|and|which|or|here|heres"
	narrating = "now|next|then|ill|i will|i need|need to|should|im checking|im reading|im running|im rerunning|im looking|im verifying"
)

// shortMessage is the most bytes in a message that may say nothing of its own.
const shortMessage = 60

// isAssent reports whether a message only agrees, declines or picks an option.
func isAssent(message string) bool {
	return len(message) <= shortMessage && strings.TrimSpace(skip(plain(message), assents)) == ""
}

// saysGoOn reports whether a short message only tells the agent to go on.
func saysGoOn(message string) bool {
	if len(message) > shortMessage || !says(plain(message), goingOn) {
		return false
	}
	for _, clause := range strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(",.;!", r) }) {
		if rest, ok := after(skip(plain(clause), assents), goingOn); ok && skip(rest, assents+"|from where you left off") == " " {
			return true
		}
	}
	return false
}

// isAnswer reports whether a short message takes up what the agent has just offered.
func isAnswer(message string) bool {
	return len(message) <= shortMessage && (isAssent(message) || opens(plain(message), "yes|yeah|yep|sure|option|go with|lets do")) &&
		!saysGoOn(message) && !says(plain(message), "thanks|thank you")
}

// isOnlyRules reports whether a message is nothing but standing instructions.
func isOnlyRules(message string) bool {
	if len(message) > longLine || !opens(skip(plain(message), fillers), standing+"|"+lasting) {
		return false
	}
	found := instructions(memory.Entry{Text: message})
	return len(found) > 0 && len(found) == len(sentences(message)) && !slices.ContainsFunc(found, func(e memory.Entry) bool {
		return e.Topic != topicRule || !opens(skip(plain(e.Text), fillers), standing+"|"+lasting)
	})
}

// skip returns plain words without those of the phrases that they start with.
func skip(words, phrases string) string {
	for more := true; more && len(words) > 1; {
		words, more = after(words, phrases)
	}
	return words
}

// instructions returns the sentences of a user's message that say how to work.
func instructions(said memory.Entry) []memory.Entry {
	const longest, pasted = 300, 2000
	message := withoutCode(said.Text)
	var found []memory.Entry
	for _, sentence := range sentences(message) {
		if length(sentence) > longest || isQuoted(sentence) || strings.HasSuffix(sentence, "?") {
			continue
		}
		words := skip(plain(sentence), fillers)
		// What follows a label or a clause opens too: "One rule: never push."
		clause := " "
		if i := strings.LastIndexAny(sentence, ":,;"); i >= 0 {
			clause = plain(sentence[i+1:])
		}
		e := said
		switch e.Text = sentence; {
		case len(words) < 10 || says(words, passing) || opens(words, "keep in mind|this|that|it"):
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

// isQuoted reports whether a sentence is another's: a quotation, or a tool's
// message, which starts with a place such as "main.go:12:".
func isQuoted(sentence string) bool {
	first, _, _ := strings.Cut(sentence, " ")
	_, line, _ := strings.Cut(first, ":")
	return strings.HasPrefix(sentence, ">") || strings.HasPrefix(sentence, `"`) ||
		strings.HasSuffix(line, ":") && strings.Trim(line, "0123456789:") == ""
}

// isDecision reports whether one of the agent's sentences states a choice or a cause.
func isDecision(sentence string) bool {
	return standsAlone(sentence) && says(plain(sentence), deciding)
}

// standsAlone reports whether a sentence states something that makes sense out of its place.
func standsAlone(sentence string) bool {
	if len(sentence) < 40 || len(sentence) > longLine || strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "because:") {
		return false
	}
	words, _, _ := strings.Cut(plain(sentence), "because ") // a reason may well say "would"
	return words != "" && !says(words, musing) && !opens(words, leaning) && !opens(words, narrating)
}
