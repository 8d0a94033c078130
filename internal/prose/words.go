package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a class of word.
type Kind uint8

// The kinds of word.
const (
	Plain  Kind = iota // an ordinary word, or one character of a script without spaces
	Name               // an identifier, path, flag or code span
	Number             // a number or a version
)

// Word is one word of a sentence.
type Word struct {
	// Text is in lower case, and a code span's is without its backticks.
	Text string
	// At is the word's byte offset in the sentence.
	At int
	// Cues are those of the phrases that start here, and Span is the length of the longest.
	Cues Cue
	Span int
	Kind Kind
	// Opens marks the first word of a clause, not counting fillers such as "so" and "please".
	Opens bool
	// Quoted marks a word in double quotes. It is mentioned, not used, and gives no cue.
	Quoted bool
	// ordinary marks a code span that would be a plain word without its backticks.
	ordinary bool
}

// Substantial reports whether the word says what a sentence is about.
func (w Word) Substantial() bool { return w.Kind != Plain || w.Cues&Stop == 0 && len(w.Text) > 1 }

// words cuts text into words.
func words(text string) []Word {
	out := make([]Word, 0, strings.Count(text, " ")+1)
	opens, quoted := true, false
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		w := Word{At: i, Opens: opens, Quoted: quoted}
		switch {
		case r == ' ':
			i++
			continue
		case r == '`':
			if length := strings.IndexByte(text[i+1:], '`'); length > 0 {
				size = length + 2
				span := text[i+1 : i+1+length]
				if w.Text, w.Kind = classify(span); w.Kind == Plain {
					w.Kind, w.ordinary = Name, !strings.ContainsAny(span, " /:(0123456789")
				}
			}
		case IsUnspaced(r):
			w.Text = text[i : i+size]
		case isWordRune(r) || startsName(text[i:]):
			if size = lowerWordLength(text[i:]); size > 0 {
				w.Text = text[i : i+size]
				break
			}
			size = wordLength(text[i:])
			w.Text, w.Kind = classify(text[i : i+size])
		case r == '"' || r == '“' || r == '”':
			quoted = !quoted
		case r != '\'' && r != '’':
			opens = opens || strings.ContainsRune(",;:(.!?-—–→，、。；：", r)
		}
		if w.Text != "" {
			if n := len(out); n > 0 && isSpeaker(w.Text) && isConjunction(out[n-1].Text) {
				w.Opens = true
			}
			out = append(out, w)
			opens = false
		}
		i += size
	}
	return out
}

func isSpeaker(word string) bool { return word == "i" || word == "we" || word == "i'd" }

func isConjunction(word string) bool { return word == "and" || word == "but" || word == "honestly" }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_'
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r)) && !IsUnspaced(r)
}

// startsName reports whether s begins like "--flag", ".dotfile" or "/path".
func startsName(s string) bool {
	if s[0] != '-' && s[0] != '.' && s[0] != '/' {
		return false
	}
	rest := strings.TrimLeft(s[:min(len(s), 4)], "-./")
	return rest != "" && 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z'
}

// lowerWordLength is the quick way through the commonest word: small ASCII letters
// and then a space or a comma. It returns 0 for any other.
func lowerWordLength(s string) int {
	for i := range len(s) {
		if c := s[i]; c == ' ' || c == ',' {
			return i
		} else if c < 'a' || c > 'z' {
			return 0
		}
	}
	return len(s)
}

// wordLength returns the bytes in the word that starts s. Punctuation between
// two letters, as in "don't" and "a/b.go", is part of the word.
func wordLength(s string) int {
	end := 0
	for i, r := range s {
		switch {
		case isWordRune(r):
			end = i + utf8.RuneLen(r)
		case r == ' ' || !strings.ContainsRune("'’-./:@", r) || end > 0 && i > end+1:
			return end
		}
	}
	return end
}

func classify(word string) (string, Kind) {
	if isNumber(word) {
		return strings.ToLower(word), Number
	}
	kind, plainASCII := Plain, true
	for i := range len(word) {
		switch c := word[i]; {
		case 'a' <= c && c <= 'z':
			continue
		case c == '_' || c == '.' && len(word) > 3 || c == '-' && i == 0,
			c == '/' && (i == 0 || strings.Count(word, "/") > 1),
			'A' <= c && c <= 'Z' && i > 0 && 'a' <= word[i-1] && word[i-1] <= 'z':
			kind = Name
		}
		plainASCII = false
	}
	if plainASCII {
		return word, Plain
	}
	return strings.ReplaceAll(strings.ToLower(word), "’", "'"), kind
}

// isNumber reports whether the word is like "4000", "1.25.6", "v2" or "30s".
func isNumber(word string) bool {
	word = strings.TrimPrefix(word, "v")
	if word == "" || word[0] < '0' || word[0] > '9' {
		return false
	}
	return len(strings.Trim(word, "0123456789.")) <= 2
}

// IsUnspaced reports whether r is of a script whose words cannot be found by
// looking for spaces. Korean has spaces, but its particles join the word before.
func IsUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// isOneOf reports whether a word is in a list that has a space on both sides of each.
func isOneOf(w Word, list string) bool { return strings.Contains(list, " "+w.Text+" ") }
