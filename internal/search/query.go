package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
)

// maxLoosePairs is the number of joints past which a path's words, found apart, mean nothing.
const maxLoosePairs = 3

// Clause is one word, identifier or path of a query.
type Clause struct {
	// Literal is the clause as it was typed, in lower case.
	Literal string
	// Forms are the ways in which a text can hold it, the strictest first.
	Forms []Form
	// Filler marks a word such as "the" or "how", which says nothing of the subject.
	Filler bool
	// Unspaced marks characters of a script without spaces, which may not be a word at all.
	Unspaced bool
	// Identifier marks what is spelt as code is, and not merely with a hyphen or an apostrophe.
	Identifier bool
	// stake is its share of the query.
	stake float64
}

// Form is a set of terms that a text must have all of.
type Form struct {
	Terms []string
	// Likeness is 1 for the clause itself, and less for something that resembles it.
	Likeness float64
	// rows are those of an index that have the terms, and weight is what that is worth to each.
	rows   []Key
	weight float64
}

// Compound reports whether the clause is an identifier or a path rather than a word.
func (c Clause) Compound() bool { return len(c.Forms) > 1 || len(c.Forms[0].Terms) > 1 }

// Parse returns the distinct clauses of a query. Any text is a valid query.
func Parse(query string) []Clause {
	var clauses []Clause
	known := lexicon{}
	for _, compound := range compoundsOf(query) {
		clauses = append(clauses, clausesOf(compound, known)...)
	}
	return lists.Distinct(clauses, func(c Clause) string { return strings.Join(c.Forms[0].Terms, " ") })
}

func clausesOf(compound string, known lexicon) []Clause {
	var clauses []Clause
	var words, pieces, pairs []string
	wordAt := 0 // where in pieces the latest word's own start
	analyze(compound, known, func(term string, k kind) {
		switch k {
		case kindWord:
			wordAt = len(pieces)
			words, pieces = append(words, term), append(pieces, term)
		case kindPart:
			if wordAt >= 0 {
				pieces, wordAt = pieces[:wordAt], -1
			}
			pieces = append(pieces, term)
		case kindPair:
			pairs = append(pairs, term)
		case kindUnspaced:
			clauses = append(clauses, Clause{Literal: term, Forms: []Form{{Terms: []string{term}, Likeness: 1}}, Unspaced: true})
		case kindGlyph: // its pairs say more
		}
	})
	if len(words) == 0 {
		return clauses
	}

	if len(pairs) > 1 { // they imply the words, which are slower to look up
		words = nil
	}
	literal := strings.ToLower(compound)
	clause := Clause{Literal: literal, Forms: []Form{{Terms: slices.Concat(words, pairs), Likeness: 1}}}
	if len(pieces) == 1 {
		clause.Filler = prose.IsFunctionWord(literal)
		return append(clauses, clause)
	}
	clause.Identifier = strings.ContainsAny(compound, `_./\`) || slices.ContainsFunc(strings.Split(compound, "-"), func(word string) bool {
		return prose.Parts(word) != nil && unicode.IsLower(rune(word[0])) || len(prose.Parts(word)) > 2
	})
	// "retry limit" for retryLimit, and dryRun for dry-run.
	if len(pairs) <= maxLoosePairs {
		clause.Forms = append(clause.Forms, Form{Terms: pieces, Likeness: 0.6})
	}
	if len(pairs) == 1 {
		clause.Forms = append(clause.Forms, Form{Terms: []string{prose.Stem(pairs[0])}, Likeness: 0.8})
	}
	// A file is often named without its folders, and a function without its package.
	tail := compound[strings.LastIndexAny(compound, `/\`)+1:]
	if tail == compound {
		if tail = compound[strings.LastIndexAny(compound, ".:")+1:]; prose.Parts(tail) == nil {
			tail = compound
		}
	}
	if tail != compound {
		for _, short := range clausesOf(tail, known) {
			if !short.Filler {
				clause.Forms = append(clause.Forms, Form{Terms: short.Forms[0].Terms, Likeness: 0.6})
			}
		}
	}
	return append(clauses, clause)
}
