package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendTerms appends the distinct terms of text to dst, each followed by a space.
// It is safe for concurrent use.
func AppendTerms(dst []byte, text string) []byte {
	v := borrow()
	defer v.release()
	for _, compound := range compoundsOf(text) {
		for _, t := range v.lookup(compound) {
			if t.lastText != v.text {
				t.lastText = v.text
				dst = append(append(dst, t.text...), ' ')
			}
		}
	}
	return dst
}

// Terms yields every occurrence of a term in text, with the byte offset of the
// compound that gave it.
func Terms(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		v := borrow()
		defer v.release()
		for offset, compound := range compoundsOf(text) {
			for _, t := range v.lookup(compound) {
				if !yield(offset, t.text) {
					return
				}
			}
		}
	}
}

// compoundsOf yields each run of words that single joiners connect, with its
// byte offset.
func compoundsOf(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); {
			if c := text[start]; c < utf8.RuneSelf && !inWord(c) {
				start++
				continue
			}
			end := start + wordLen(text[start:])
			if end == start {
				start += runeLen(text[start:])
				continue
			}
			for end < len(text) {
				joint := joinerLen(text[end:])
				if joint == 0 {
					break
				}
				next := wordLen(text[end+joint:])
				if next == 0 {
					break
				}
				end += joint + next
			}
			if !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// wordLen returns the length in bytes of the word that s starts with.
func wordLen(s string) int {
	for i := 0; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf {
			if !inWord(c) {
				return i
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if !unicode.In(r, unicode.Letter, unicode.Number) && (i == 0 || !unicode.IsMark(r)) {
			return i
		}
		i += size
	}
	return len(s)
}

// inWord reports whether an ASCII character is a letter, a digit or an underscore.
func inWord(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' }

// joinerLen returns the length in bytes of the joiner that s starts with.
func joinerLen(s string) int {
	switch s[0] {
	case '.', '-', '/', '\\', '\'':
		return 1
	case ':':
		if strings.HasPrefix(s, "::") {
			return 2
		}
	case "’"[0]:
		if strings.HasPrefix(s, "’") {
			return len("’")
		}
	}
	return 0
}

func runeLen(s string) int {
	_, size := utf8.DecodeRuneInString(s)
	return size
}
