package prose

import (
	"unicode"
	"unicode/utf8"
)

// IsAlphanumeric reports whether r is a letter or a digit, of any script.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Letters is a text with only its letters and digits. A quotation that has lost
// its source's markup and line breaks can still be found in those.
type Letters struct {
	Text   string
	source string
	// offsets has, for each byte of Text, where its character starts in source.
	offsets []int
}

// LettersOf returns the letters and digits of s, as they are.
func LettersOf(s string) Letters { return mapLetters(s, func(r rune) rune { return r }) }

// LowerLettersOf returns the letters and digits of s, in lower case.
func LowerLettersOf(s string) Letters { return mapLetters(s, unicode.ToLower) }

func mapLetters(s string, mapping func(rune) rune) Letters {
	kept, offsets := make([]byte, 0, len(s)), make([]int, 0, len(s))
	for at, r := range s {
		if IsAlphanumeric(r) {
			for kept = utf8.AppendRune(kept, mapping(r)); len(offsets) < len(kept); {
				offsets = append(offsets, at)
			}
		}
	}
	return Letters{string(kept), s, offsets}
}

// Place returns where Text[start:end], which must not be empty, is in the source, in whole characters.
func (l Letters) Place(start, end int) (from, to int) {
	last := l.offsets[end-1]
	_, size := utf8.DecodeRuneInString(l.source[last:])
	return l.offsets[start], last + size
}
