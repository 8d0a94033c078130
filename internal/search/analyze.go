package search

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mem-engine/mem/internal/prose"
)

// maxTerm is the length in bytes at which a term is cut.
const maxTerm = 40

// kind says how a term came from its compound.
type kind int

const (
	kindWord     kind = iota // a whole word
	kindPart                 // a part of an identifier
	kindPair                 // two joined words, run together
	kindUnspaced             // two neighbouring unspaced characters, or one that stands alone
	kindGlyph                // one of several unspaced characters
)

// analyze emits the terms of one compound, in order.
func analyze(compound string, known lexicon, emit func(string, kind)) {
	ascii := isASCII(compound)
	if !ascii {
		compound = withoutAccents(compound)
	}
	previous := ""
	for rest := prose.DropClitic(compound); rest != ""; {
		size := wordLen(rest)
		if size == 0 {
			if rest[0] == '\'' {
				previous = ""
			}
			rest = rest[runeLen(rest):]
			continue
		}
		word, unspaced := rest[:size], false
		if !ascii {
			word, unspaced = leadingRun(word)
		}
		rest = rest[len(word):]
		if unspaced {
			emitGlyphs(word, emit)
			previous = ""
			continue
		}
		l := known.lookup(word)
		if l.plain == "" {
			continue
		}
		emit(l.stem, kindWord)
		for _, part := range l.parts {
			emit(part, kindPart)
		}
		if previous != "" {
			emit(cut(previous+l.plain), kindPair)
		}
		previous = l.plain
	}
}

// lexicon remembers what each word gives, since a new path is mostly old words.
type lexicon map[string]*lexeme

type lexeme struct {
	// plain is the word in lower case, without underscores.
	plain, stem string
	// parts are the stems of an identifier's parts.
	parts []string
}

func (known lexicon) lookup(word string) *lexeme {
	l := known[word]
	if l == nil {
		l = &lexeme{plain: strings.ToLower(strings.ReplaceAll(word, "_", "")), parts: prose.Parts(word)}
		l.stem = prose.Stem(cut(l.plain))
		for i, part := range l.parts {
			l.parts[i] = known.lookup(part).stem
		}
		known[word] = l
	}
	return l
}

// leadingRun returns the longest prefix of word that is all in unspaced
// scripts or all in others.
func leadingRun(word string) (run string, unspaced bool) {
	for i, r := range word {
		if i == 0 {
			unspaced = prose.IsUnspaced(r)
		} else if prose.IsUnspaced(r) != unspaced {
			return word[:i], unspaced
		}
	}
	return word, unspaced
}

func emitGlyphs(run string, emit func(string, kind)) {
	if runeLen(run) == len(run) {
		emit(run, kindUnspaced)
		return
	}
	for run != "" {
		size := runeLen(run)
		emit(run[:size], kindGlyph)
		if size < len(run) {
			emit(run[:size+runeLen(run[size:])], kindUnspaced)
		}
		run = run[size:]
	}
}

// withoutAccents removes accents, and the differences between compatible forms such as
// full-width and plain letters. Marks that make another letter, as in kana, stay.
func withoutAccents(s string) string {
	s = strings.Map(func(r rune) rune {
		switch {
		case r >= 0x0300 && r <= 0x036F:
			return -1
		case r == '’':
			return '\''
		case r == 'ς':
			return 'σ'
		case r == 'ı':
			return 'i'
		}
		return r
	}, norm.NFKD.String(s))
	return norm.NFC.String(strings.ReplaceAll(s, "ß", "ss"))
}

// cut returns at most maxTerm bytes of a term, in whole characters.
func cut(term string) string {
	if len(term) <= maxTerm {
		return term
	}
	return strings.ToValidUTF8(term[:maxTerm], "")
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
