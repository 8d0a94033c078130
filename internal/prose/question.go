package prose

import (
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// FramesQuestion reports whether people frame a question with the word, which
// is in lower case, so that the text that answers it need not have it.
func FramesQuestion(word string) bool {
	const framing = " actually agree agreed call called choose chose currently decide decided decision describe discuss" +
		" discussed end ended exactly explain get happen happened kind know long mention mentioned need now often pick" +
		" picked project reason remember said say settle settled sort summarize talk tell thing think told type up use" +
		" used uses using want wanted way work works qué cuál cómo wie welche quel quelle что как какой "
	return strings.Contains(framing, " "+word+" ")
}

// HasParticle reports whether s has a character that frames a question, or only
// joins words, in Chinese, Japanese or Korean.
func HasParticle(s string) bool {
	return strings.ContainsAny(s, "的是了吗呢什么为怎哪几谁在我们"+"はがをのにでとかすまなぜど何"+"은는을를이가왜뭐어까요")
}

// AsksWhy reports whether a question wants a reason.
func AsksWhy(question string) bool {
	return text.ContainsAny(strings.ToLower(question), "why ", "reason", "cause")
}

// GivesReason reports whether a text says why.
func GivesReason(s string) bool {
	return text.ContainsAny(strings.ToLower(s), "cause", "since ", "so that ", "reason", "due to ", "to avoid ")
}

// Announces reports whether an agent's text says what it will do next, and not what it found.
func Announces(s string) bool {
	return text.ContainsAny(s, "Let me ", "Now let me ", "Let's ", "Now let's ", "I'll ", "Now I'll ", "Now I need ")
}

// AsksWhatWasDone reports whether words, which are in lower case and have had a
// date taken out, ask for the work that was done and name no subject.
func AsksWhatWasDone(words []string) (asks bool) {
	const (
		doing = " do did done doing happen happened work worked working change changed changes ship shipped accomplish accomplished "
		idle  = " s all else day during everything get got list show up summary summarize summarise tell remind "
	)
	for _, word := range words {
		switch {
		case strings.Contains(doing, " "+word+" "):
			asks = true
		case !IsFunctionWord(word) && !strings.Contains(idle, " "+word+" "):
			return false
		}
	}
	return asks
}

// Overturns reports whether a text takes back or replaces something that was said before.
func Overturns(s string) bool {
	return text.ContainsAny(strings.ToLower(s), "no longer", "any more", "anymore", "after all", "was wrong", "were wrong", "my mistake",
		"correction", "scratch that", "changed my mind", "change of plan", "on second thought", "turns out", "turned out",
		"real cause", "real root cause", "actual cause", "actual root cause", "real problem", "real issue", "actual problem", "actual issue",
		"actually,", "not the cause", "wasn't the cause", "red herring", "from now on", "switched", "switching to", "reverted", "we dropped", "we moved", "instead.")
}

// OnlyAsks reports whether a text is a question with no statement before it.
func OnlyAsks(s string) bool {
	asks := strings.HasSuffix(s, "?") || strings.HasSuffix(s, "？")
	return asks && !strings.Contains(s, ". ") && !strings.Contains(s, "。")
}
