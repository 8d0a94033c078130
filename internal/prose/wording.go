package prose

import (
	"slices"

	"github.com/mem-engine/mem/internal/text"
)

// Wording is what a sentence says, in order, without what only makes it an order
// or a polite one. It tells whether one statement makes another needless.
type Wording []signedTerm

type signedTerm struct {
	Term
	// denied marks a word that a "not" or an "instead of" governs.
	denied bool
}

// Wording returns the sentence's wording.
func (s Sentence) Wording() Wording {
	const emphasis = " always make sure remember repo repository project codebase use using "
	var wording Wording
	denied := false
	for _, w := range s.Words {
		denied = denied && !w.Opens && w.Text != "but" && w.Text != "unless"
		switch {
		case w.Cues&(Negation|Contrast) != 0 && w.Cues&Filler == 0, w.Text == "without":
			denied = true
		case !IsFunctionWord(w.Text) && !isOneOf(w, emphasis):
			wording = append(wording, signedTerm{w.Term(), denied})
		}
	}
	return wording
}

// Within reports whether another wording has all the words of this one, in order,
// each affirmed or denied alike. A lone word must be all that the other says.
func (w Wording) Within(other Wording) bool {
	if len(w) < 2 {
		return len(w) == 1 && slices.Equal(w, other)
	}
	for _, word := range w {
		i := slices.Index(other, word)
		if i < 0 {
			return false
		}
		other = other[i+1:]
	}
	return true
}

var wrap = text.Pattern(`\r?\n[ \t]*(\p{Ll})`)

// Unwrapped joins each line that starts with a small letter to the line before.
func Unwrapped(markdown string) string { return wrap().ReplaceAllString(markdown, " $1") }
