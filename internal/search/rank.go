package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
)

const (
	// maxClauses bounds the work that a pasted page of text can cause.
	maxClauses = 40
	// minPrefix is the length from which a word that no row has is tried as
	// the start of one, such as a short commit id.
	minPrefix = 4
	// echo is the share of its neighbours' match that a row gets when it matches too.
	echo = 0.2
	// wholeQuery is the bonus for a row that has every word, fillers included, of
	// a query with at most shortPhrase other words. Too many rows have "push" for
	// all to be read in search of "do not push".
	wholeQuery, shortPhrase = 1.15, 3
)

// The shares of a row's match that go to the rows after and before it.
var (
	shareAfter  = [...]float32{0.6, 0.45, 0.3, 0.2}
	shareBefore = [...]float32{0.45, 0.35, 0.25, 0.15}
)

// Index is an inverted index over rows that are numbered in the order of their transcripts.
type Index interface {
	// Last returns the greatest row number.
	Last() int64
	// Match returns the rows that have all the terms, in order. A term that ends in "*" is a prefix.
	Match(terms []string) ([]Key, error)
}

// Ranker holds one query's matches in one index.
type Ranker struct {
	query   string // as normal returns it
	clauses []Clause
	phrases []string
	whole   []Key // the rows that have every word, if the query has fillers
	last    int64
	sizes   [16]float32
}

// New looks the query up in the index.
func New(query string, index Index) (*Ranker, error) {
	r := &Ranker{query: normal(query), last: index.Last(), sizes: sizeWeights()}
	all := Parse(query)
	r.phrases = phrases(all)
	subject := slices.DeleteFunc(slices.Clone(all), func(c Clause) bool { return c.Filler })
	if len(subject) == 0 {
		subject = all
	}
	r.clauses = subject[:min(len(subject), maxClauses)]
	for i := range r.clauses {
		if err := r.lookUp(&r.clauses[i], index); err != nil {
			return nil, err
		}
	}
	r.setStakes()
	if len(subject) == len(all) || len(subject) > shortPhrase || len(all) > maxClauses {
		return r, nil
	}
	var err error
	r.whole, err = index.Match(lists.FlatMap(all, func(c Clause) []string { return c.Forms[0].Terms }))
	return r, err
}

// lookUp gives each form of a clause its rows and its weight.
func (r *Ranker) lookUp(c *Clause, index Index) (err error) {
	for i := 0; i < len(c.Forms); i++ {
		form := &c.Forms[i]
		if form.rows, err = index.Match(form.Terms); err != nil {
			return err
		}
		n := float64(max(len(form.rows), 1))
		form.weight = form.Likeness * math.Log(1+(max(float64(r.last), n)-n+0.5)/(n+0.5))
		if i > 0 { // a likeness never beats the thing itself, however rare it is
			form.weight = min(form.weight, form.Likeness*c.Forms[0].weight)
		}
		if word := form.Terms[0]; len(form.rows) == 0 && !c.Compound() && len([]rune(word)) >= minPrefix {
			c.Forms = append(c.Forms, Form{Terms: []string{word + "*"}, Likeness: 0.6})
		}
	}
	return nil
}

// Empty reports whether the query has no words, as "->" has none.
func (r *Ranker) Empty() bool { return len(r.clauses) == 0 }

// Total returns the score of a row of ordinary size that has every word of the query.
func (r *Ranker) Total() float64 {
	total := 0.0
	for _, c := range r.clauses {
		total += c.Forms[0].weight
	}
	return cmp.Or(total, 1)
}

// WithoutCommonNames returns the query without the names that are all over the
// history, such as the project's own. A model makes much of a name, and would
// find every row that has it close.
func (r *Ranker) WithoutCommonNames(query string) string {
	const commonShare, commonRows = 0.15, 30
	words := strings.Fields(query)
	kept := words[:min(len(words), 1)]
	for _, word := range words[len(kept):] {
		first, _ := utf8.DecodeRuneInString(word)
		literal := strings.TrimRightFunc(strings.ToLower(word), unicode.IsPunct)
		if !unicode.IsUpper(first) || len(r.clauses) < 2 || !slices.ContainsFunc(r.clauses, func(c Clause) bool {
			return c.Literal == literal && float64(len(c.Forms[0].rows)) > max(commonShare*float64(r.last), commonRows)
		}) {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

// Candidate is a row with its score.
type Candidate struct {
	Row   int64
	Score float64
}

// Best returns up to limit rows that hold part of the query, the best first and
// the later of two equals first. Each score is multiplied by favour, and a row
// whose favour is zero is left out, though it still counts as a neighbour.
func (r *Ranker) Best(limit int, favour func(Key) float64) []Candidate {
	keys := r.matched()
	scores := make([]float32, len(keys))
	own, near := make([]float32, r.last+1), make([]float32, r.last+1)
	for _, c := range r.clauses {
		r.spread(c, own, near)
		for i, key := range keys {
			a, b := own[key.Row()], near[key.Row()]
			scores[i] += max(a, b) + echo*min(a, b)
		}
	}

	var best []Candidate
	floor := 0.0
	trim := func() {
		slices.SortFunc(best, func(a, b Candidate) int {
			return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Row, a.Row))
		})
		if len(best) > limit {
			best, floor = best[:limit], best[limit].Score
		}
	}
	for i, key := range slices.Backward(keys) {
		score := float64(scores[i]*roles[key.code()].weight) * favour(key)
		if _, ok := slices.BinarySearch(r.whole, key); ok {
			score *= wholeQuery
		}
		if score > floor {
			if best = append(best, Candidate{key.Row(), score}); len(best)/2 > limit {
				trim()
			}
		}
	}
	trim()
	return best
}

// matched returns the rows that hold any clause, in order.
func (r *Ranker) matched() []Key {
	byRow := make([]Key, r.last+1)
	for _, c := range r.clauses {
		for _, form := range c.Forms {
			for _, key := range form.rows {
				byRow[key.Row()] = key
			}
		}
	}
	return slices.DeleteFunc(byRow, func(key Key) bool { return key == 0 })
}

// spread sets what the clause is worth to each row, by its own text and by its neighbours'.
func (r *Ranker) spread(c Clause, own, near []float32) {
	clear(own)
	clear(near)
	for _, form := range c.Forms {
		for _, key := range form.rows {
			n, worth := int(key.Row()), float32(form.weight)*r.sizes[key&15]
			own[n] = max(own[n], worth)
			for i := range shareAfter {
				if after := n + 1 + i; after < len(near) {
					near[after] = max(near[after], worth*shareAfter[i])
				}
				if before := n - 1 - i; before >= 0 {
					near[before] = max(near[before], worth*shareBefore[i])
				}
			}
		}
	}
}

// normal returns s in lower case, on one line, with plain apostrophes.
func normal(s string) string {
	b := make([]byte, 0, len(s))
	for _, r := range s {
		switch {
		case r >= 'A' && r <= 'Z':
			b = append(b, byte(r-'A'+'a'))
		case r > ' ' && r < utf8.RuneSelf:
			b = append(b, byte(r))
		case r == '’':
			b = append(b, '\'')
		case !unicode.IsSpace(r):
			b = utf8.AppendRune(b, unicode.ToLower(r))
		case len(b) > 0 && b[len(b)-1] != ' ':
			b = append(b, ' ')
		}
	}
	return strings.TrimSuffix(string(b), " ")
}
