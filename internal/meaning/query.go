package meaning

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

// neighbourhood is how many embedded rows on each side of a row show what was being talked about.
const neighbourhood = 4

// mostWords bounds the words of a query that are embedded one by one.
const mostWords = 12

// usualWord guesses a word's closeness to a passage that has it, as a share of the whole query's.
const usualWord = 0.7

// The reasons for which a cache is of no use.
var (
	ErrNoVectors  = errors.New("the project has no vectors yet")
	ErrOtherModel = errors.New("the model is not the one that made the vectors, or is damaged")
)

// Query is how close everything in a cache is to one query. It outlives the cache.
type Query struct {
	model model
	// words has the vectors of those words of the query that were embedded alone.
	words map[string]vector
	// rows are those that have vectors, in order.
	rows      []Match
	entries   map[uint64]Match
	thesaurus thesaurus
}

// Match is a row's passage that is closest to a query.
type Match struct {
	Key search.Key
	// Closeness is about 0 for an unrelated passage, and 1 for the query itself.
	Closeness float32
	// Second is the closeness of the row's next best passage, if it has one.
	Second float32
	// Around is the greatest closeness of the row and those nearby.
	Around float32
	Prior  float32

	sum uint64
	// vector is kept only if the passage is related to the query.
	vector vector
}

// Compare embeds a query and its words, and compares the query with every vector
// in the cache. That takes less time than to load an index of them would.
func (c *Cache) Compare(ctx context.Context, embedder Embedder, query string, words []string) (*Query, error) {
	words = words[:min(len(words), mostWords)]
	vectors, err := embed(ctx, embedder, append([]string{query, signatureText}, words...))
	if err != nil {
		return nil, err
	} else if c.signature == nil {
		return nil, ErrNoVectors
	} else if !c.made(vectors[1]) {
		return nil, ErrOtherModel
	}
	q := &Query{model: model{floor: c.floor}, words: map[string]vector{}, rows: make([]Match, 0, len(c.items)), entries: map[uint64]Match{}}
	q.thesaurus = thesaurus{model: q.model, known: map[uint64]vector{}, compared: map[uint64]*likeness{}}
	for i, word := range words {
		q.words[word] = vectors[2+i]
		q.thesaurus.ask(word, vectors[2+i])
	}
	for i, it := range c.items {
		switch it.kind() {
		case ofPassage:
			q.add(c.passageAt(i, vectors[0]))
		case ofEntry:
			q.entries[it.sum()] = c.match(it, vectors[0])
		case ofWord:
			q.thesaurus.known[it.sum()] = slices.Clone(it.vector())
		case ofSentence: // Its passage took it in.
		}
	}
	for i := range q.rows {
		for j := max(i-neighbourhood, 0); j <= min(i+neighbourhood, len(q.rows)-1); j++ {
			q.rows[i].Around = max(q.rows[i].Around, q.rows[j].Closeness)
		}
	}
	return q, nil
}

func (c *Cache) match(it item, query vector) Match {
	m := Match{Key: it.key(), Closeness: c.closeness(query, it.vector()), Prior: it.prior(), sum: it.sum()}
	if m.Around = m.Closeness; m.Closeness >= related {
		m.vector = slices.Clone(it.vector())
	}
	return m
}

// passageAt matches the passage that is item number i by the best of its vectors: its own, or a sentence's.
func (c *Cache) passageAt(i int, query vector) Match {
	best := c.match(c.items[i], query)
	for _, it := range c.items[i+1:] {
		if it.kind() != ofSentence {
			break
		}
		if m := c.match(it, query); m.promise() > best.promise() {
			m.sum = best.sum // The whole passage is quoted.
			best = m
		}
	}
	return best
}

// add takes in a passage of the last row so far, or of a later one.
func (q *Query) add(m Match) {
	switch last := len(q.rows) - 1; {
	case last < 0 || q.rows[last].Key != m.Key:
		q.rows = append(q.rows, m)
	case m.promise() > q.rows[last].promise():
		m.Second = max(q.rows[last].Second, q.rows[last].Closeness)
		q.rows[last] = m
	default:
		q.rows[last].Second = max(q.rows[last].Second, m.Closeness)
	}
}

// Nearest returns the numbers of up to limit rows that are close to the query.
// favour is as for [search.Ranker.Best]. Of rows that say the same, it gives the latest.
func (q *Query) Nearest(limit int, favour func(search.Key) float64) (rows []int) {
	type candidate struct {
		*Match
		odds float64
	}
	var near []candidate
	for i := range q.rows {
		if m := &q.rows[i]; m.Closeness >= related {
			if factor := favour(m.Key); factor > 0 {
				near = append(near, candidate{m, Signals{Match: *m, Dated: factor > 1}.logOdds()})
			}
		}
	}
	slices.SortFunc(near, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.odds, a.odds), cmp.Compare(b.Key, a.Key)) })
	said := map[uint64]bool{}
	for _, c := range near {
		if !said[c.sum] && len(rows) < limit {
			rows, said[c.sum] = append(rows, int(c.Key.Row())), true
		}
	}
	return rows
}

// Row returns the match of row number n, or the zero match if the row has no vector.
func (q *Query) Row(n int) Match {
	at, found := slices.BinarySearchFunc(q.rows, int64(n), func(m Match, n int64) int { return cmp.Compare(m.Key.Row(), n) })
	if !found {
		return Match{}
	}
	return q.rows[at]
}

// Entry is like Row, for the text of an entry.
func (q *Query) Entry(text string) Match { return q.entries[sumOf(text)] }

// Between returns the closeness of two matches to each other, or 0 unless both are related to the query.
func (q *Query) Between(a, b Match) float32 {
	if a.vector == nil || b.vector == nil {
		return 0
	}
	return q.model.closeness(a.vector, b.vector)
}

// Overlap returns how close a match is to those words of the query that its text
// has. shares says what each word adds to the text's coverage.
func (q *Query) Overlap(m Match, words []string, shares []float64) (overlap float64) {
	for i, share := range shares {
		closeness := usualWord * m.Closeness
		if word := q.words[words[i]]; share > 0 && word != nil && m.vector != nil {
			closeness = q.model.closeness(word, m.vector)
		}
		overlap += share * float64(closeness)
	}
	return overlap
}

// Embedded reports whether the match's text has a vector.
func (m Match) Embedded() bool { return m.sum != 0 }

// Passage returns the text that matched, given its row, or "" if none is related to the query.
func (m Match) Passage(row *memory.Row) string {
	if m.vector == nil {
		return ""
	}
	passages := split(row)
	if len(passages) == 0 {
		return ""
	}
	// The first may have been embedded with a question, and then has another sum.
	at := slices.IndexFunc(passages, func(p Passage) bool { return sumOf(p.Text) == m.sum })
	return passages[max(at, 0)].Text
}
