package prose

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
)

// Term stands for a word, whatever its ending.
type Term uint32

// Terms is a sorted set of terms: what a text is about.
type Terms []Term

// TermsOf returns the terms of the words of substance. A script without spaces
// gives a term for each two characters in a row.
func TermsOf(words []Word) Terms {
	terms := make(Terms, 0, len(words))
	for i, w := range words {
		switch r, _ := utf8.DecodeRuneInString(w.Text); {
		case w.Kind == Plain && IsUnspaced(r):
			if i+1 < len(words) && words[i+1].At == w.At+len(w.Text) {
				if next, _ := utf8.DecodeRuneInString(words[i+1].Text); IsUnspaced(next) {
					terms = append(terms, hash(w.Text+words[i+1].Text))
				}
			}
		case w.Substantial():
			terms = append(terms, w.Term())
		}
	}
	return lists.Sorted(terms)
}

// Terms returns the terms of the sentence.
func (s Sentence) Terms() Terms { return TermsOf(s.Words) }

// wordList returns the terms of a list of words, which are worked out at their first use.
func wordList(words string) func() Terms {
	return sync.OnceValue(func() Terms { return Parse(words).Terms() })
}

// TermsWithParts also has the parts of each name, so that "retry" finds "maxRetryCount".
func (s Sentence) TermsWithParts() Terms {
	terms := s.Terms()
	for _, w := range s.Words {
		if w.Kind != Name && !strings.Contains(w.Text, "-") && !strings.Contains(w.Text, "/") {
			continue
		}
		name := strings.TrimPrefix(s.Text[w.At:], "`")
		for word := range strings.FieldsFuncSeq(name[:min(len(name), len(w.Text))], func(r rune) bool { return !isWordRune(r) }) {
			for _, part := range append(Parts(word), word) {
				terms = append(terms, stemTerm(strings.ToLower(part)))
			}
		}
	}
	return lists.Sorted(terms)
}

// Term returns the word's term. Names and numbers must match to the letter.
func (w Word) Term() Term {
	if w.Kind == Plain && !hasDigit(w.Text) || w.ordinary {
		return stemTerm(w.Text)
	}
	return hash(strings.TrimSuffix(w.Text, "()"))
}

func hasDigit(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return '0' <= r && r <= '9' })
}

// stemTerms remembers the terms of words, since stemming is most of the cost of reading.
// A slot has the high half of a word's hash, and then its term.
var (
	stemTerms [1 << 15]atomic.Uint64
	stemSeed  = maphash.MakeSeed()
)

func stemTerm(word string) Term {
	key := maphash.String(stemSeed, word)
	slot := &stemTerms[key%uint64(len(stemTerms))]
	if known := slot.Load(); known>>32 == key>>32 {
		return Term(known)
	}
	term := hash(stem(word))
	slot.Store(key>>32<<32 | uint64(term))
	return term
}

// stem is [Stem] for a word as it stands in a sentence, perhaps with an "'s" or a hyphen.
func stem(word string) string {
	if word = strings.TrimSuffix(word, "'s"); strings.Contains(word, "-") {
		return strings.TrimSuffix(word, "s")
	}
	return Stem(word)
}

// hash is FNV-1a, written out because hash/fnv would allocate for each word.
func hash(s string) Term {
	h := Term(2166136261)
	for i := range len(s) {
		h = (h ^ Term(s[i])) * 16777619
	}
	return h
}

// Has reports whether the term is in the set.
func (t Terms) Has(term Term) bool {
	_, found := slices.BinarySearch(t, term)
	return found
}

// Shared counts the terms in both sets.
func (t Terms) Shared(u Terms) int {
	shared := 0
	for i, j := 0, 0; i < len(t) && j < len(u); {
		switch {
		case t[i] < u[j]:
			i++
		case t[i] > u[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return shared
}

// Table is a set of terms laid out to be compared with many others.
type Table struct {
	// slots has each term at its low bits. If two have the same, crowded is the whole set.
	slots   [tableSlots]Term
	crowded Terms
}

const tableSlots = 1 << 10

// Table returns the set's table.
func (t Terms) Table() (table Table) {
	table.slots[0] = 1 // an empty slot must not hold a term that belongs there
	for _, term := range t {
		table.slots[term%tableSlots] = term
	}
	if table.Shared(t) < len(t) {
		table.crowded = t
	}
	return table
}

// Shared is [Terms.Shared], several times faster.
func (t *Table) Shared(u Terms) (shared int) {
	if t.crowded != nil {
		return t.crowded.Shared(u)
	}
	for _, term := range u {
		if t.slots[term%tableSlots] == term {
			shared++
		}
	}
	return shared
}

// Within reports whether every term of t is in u.
func (t Terms) Within(u Terms) bool { return len(t) <= len(u) && t.Shared(u) == len(t) }

// Without returns the terms of t that are not in u.
func (t Terms) Without(u Terms) Terms { return slices.DeleteFunc(slices.Clone(t), u.Has) }

// Both returns the terms of t that are in u.
func (t Terms) Both(u Terms) Terms { return lists.Filter(t, u.Has) }

// With returns the terms in either set.
func (t Terms) With(u Terms) Terms { return lists.Sorted(slices.Concat(t, u)) }

// Likeness is the Dice coefficient of the sets: 0 when they share nothing, 1 when equal.
func (t Terms) Likeness(u Terms) float64 {
	return float64(2*t.Shared(u)) / float64(max(1, len(t)+len(u)))
}
