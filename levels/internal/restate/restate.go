// Package restate tells a rewording of a statement from another statement that
// was drawn from the same words.
package restate

import (
	"strings"

	"github.com/mem-engine/mem/internal/search"
)

// Verdict says what a candidate's wording points to.
type Verdict int

// The verdicts.
const (
	Unclear   Verdict = iota // neither the statement nor the rest of the source
	Same                     // the statement, or the part of the source that it came from
	Different                // another part of the source
)

// Judge compares a candidate with a statement, both made from source. It finds
// the clauses of source that the statement came from, and sees whether the
// candidate has more words that only those have, or that only the others have.
func Judge(candidate, statement, source string) Verdict {
	ours := wordsOf(statement)
	var clauses []words
	most := 0
	for _, clause := range split(source) {
		clauses = append(clauses, wordsOf(clause))
		most = max(most, clauses[len(clauses)-1].shared(ours))
	}
	own, others := wordsOf(statement), words{}
	for _, clause := range clauses {
		side := others
		if shared := clause.shared(ours); shared > 0 && (shared == most || 4*shared >= 3*len(clause)) {
			side = own
		}
		for word := range clause {
			side[word] = true
		}
	}

	theirs := wordsOf(candidate)
	switch forSame, forOther := theirs.shared(own), theirs.shared(others); {
	case forOther > forSame:
		return Different
	case forSame > 0:
		return Same
	}
	return Unclear
}

// words is a set of stems, without fillers.
type words map[string]bool

func wordsOf(text string) words {
	set := words{}
	for _, clause := range search.Parse(text) {
		if !clause.Filler {
			set[strings.Join(clause.Forms[0].Terms, " ")] = true
		}
	}
	return set
}

func (w words) shared(other words) int {
	n := 0
	for word := range w {
		if other[word] {
			n++
		}
	}
	return n
}

func split(source string) []string {
	var breaks []string
	for _, mark := range []string{". ", "! ", "? ", "; ", ", ", " and ", " but ", "。", "，", "；", "、"} {
		breaks = append(breaks, mark, "\n")
	}
	return strings.Split(strings.NewReplacer(breaks...).Replace(source), "\n")
}
