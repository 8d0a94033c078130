package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/meaning"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/memory"
)

const (
	// queryPatience is how long a search waits for its query's vector.
	queryPatience = 10 * time.Second
	// exactWeight puts what has the very query above all that is only close to it.
	exactWeight = 1e12
	// readClosely is how many of the best hits are read word by word for a paraphrase, which takes time.
	readClosely = 40
	// contenders is how many of the best hits are looked through for a later word on the same thing.
	contenders = 20
	// sameSubject is the closeness at which two passages are about the same thing.
	sameSubject = 0.6
)

// AddMeaning makes the search weigh meaning as well as words. It must be called
// before the search is used. If the model or the vectors are of no use, the
// store's Notify is told why, and the search goes by words alone.
func (q *Search) AddMeaning(ctx context.Context, embedder Embedder) {
	if q.ranker.Empty() || q.last == 0 {
		return
	}
	q.stakes = q.ranker.Shares(q.query)
	var err error
	if q.near, err = q.compare(ctx, embedder); err != nil {
		q.store.notify("searching by words alone: %v", err)
	}
}

func (q *Search) compare(ctx context.Context, embedder Embedder) (*meaning.Query, error) {
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	cache, stale, err := q.store.openVectors()
	if err != nil {
		return nil, err
	}
	defer cache.Close()
	// The ranker has the query as it was typed, so one of its words may be a secret.
	query := redact.Text(q.query)
	lower := strings.ToLower(query)
	words := slices.DeleteFunc(q.ranker.Words(), func(word string) bool { return !strings.Contains(lower, word) })
	near, err := cache.Compare(ctx, embedder, q.ranker.WithoutCommonNames(query), words)
	if err == nil && stale {
		err = meaning.ErrNoVectors
	}
	if errors.Is(err, meaning.ErrNoVectors) || errors.Is(err, meaning.ErrOtherModel) {
		return nil, fmt.Errorf("%w; run `mem update`", err)
	}
	return near, err
}

// Closeness returns what [Hit.Closeness] is for the text of an entry or a pin.
func (q *Search) Closeness(text string) float64 {
	if q.near == nil {
		return 0
	}
	return float64(q.near.Entry(text).Closeness)
}

// AddCited tells a search by meaning of the rows that the memory rests on, which
// it favours. It must be called before the search is used.
func (q *Search) AddCited(rows []memory.SHA) { q.cited = lists.Set(rows) }

// fuse replaces the hits' scores by words with scores by words and meaning.
func (q *Search) fuse(hits []Hit) {
	best, byWords := 0.0, make(map[int]float64, len(hits))
	for _, hit := range hits {
		best, byWords[hit.N] = max(best, hit.Score), hit.Score
	}
	weigh := func(hits []Hit, closely bool) {
		for i := range hits {
			hit := &hits[i]
			signals := meaning.Signals{Match: q.near.Row(hit.N), Words: byWords[hit.N], Dated: q.dated.has(hit.N), Cited: q.cited[hit.SHA]}
			if best > 0 {
				signals.Rank = signals.Words / best
			}
			hit.Score, hit.Closeness = q.fused(hit.Text, q.ranker.RowShares(int64(hit.N)), signals, closely), float64(signals.Closeness)
		}
	}
	weigh(hits, false)
	sortHits(hits)
	weigh(hits[:min(len(hits), readClosely)], true)
}

// fuseEntry is fuse for a text that is not a row, and so has no rank among them.
func (q *Search) fuseEntry(text string, words float64) float64 {
	return q.fused(text, q.ranker.Shares(text), meaning.Signals{Match: q.near.Entry(text), Words: words, Rank: min(words, 1), Entry: true}, true)
}

// fused scores a text. Unless it is read closely, it is taken to have the query in no other words.
func (q *Search) fused(text string, shares []float64, s meaning.Signals, closely bool) float64 {
	if s.Words > 0 && q.ranker.Exact(text) {
		return exactWeight * s.Words
	}
	for _, share := range shares {
		s.Coverage += share
	}
	s.Overlap = q.near.Overlap(s.Match, q.ranker.Words(), shares)
	if s.Paraphrase = s.Coverage; closely && s.Embedded() {
		s.Paraphrase = q.near.Paraphrase(text, q.ranker.Words(), q.stakes, shares)
	}
	s.Labelled, s.Names = q.ranker.Labels(text), q.ranker.Names(text)
	s.Chars, s.Asks = utf8.RuneCountInString(text), strings.HasSuffix(text, "?")
	return s.Score()
}

// finish gives the best hits their passages, and moves a hit that takes back what
// an earlier one says to just above it.
func (q *Search) finish(hits []Hit, rowOf func(n int) *memory.Row) {
	for i := range hits {
		hits[i].Passage = q.near.Row(hits[i].N).Passage(rowOf(hits[i].N))
	}
	for i := range hits[:min(len(hits), contenders)] {
		later := hits[i]
		if !prose.Overturns(later.Passage) {
			continue
		}
		at := slices.IndexFunc(hits[:i], func(earlier Hit) bool {
			return earlier.before(later.RowInfo) && (earlier.Score < exactWeight/1e4 || later.Score >= exactWeight/1e4) &&
				q.near.Between(q.near.Row(earlier.N), q.near.Row(later.N)) >= sameSubject
		})
		if at >= 0 {
			later.Score = hits[at].Score * 1.0001
			copy(hits[at+1:i+1], hits[at:i])
			hits[at] = later
		}
	}
}

// before reports whether the row was said before another.
func (r RowInfo) before(other RowInfo) bool {
	return r.Time.Before(other.Time) || r.Time.Equal(other.Time) && r.N < other.N
}
