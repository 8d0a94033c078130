package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/meaning"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

// inPeriod is the factor for a row from a day or month that the query names.
const inPeriod = 2

const (
	// minPool is the least number of rows that are read to judge their wording.
	minPool = 120
	// scanned is how many of the latest rows are read for a query that has no
	// words, such as "=>", since the index cannot find it.
	scanned = 1000
	// repeatWeight sinks a text that has been found already, such as a command run many times.
	repeatWeight = 0.1
)

// Hit is a row that a search found.
type Hit struct {
	RowInfo
	Text string
	// Score compares the hits of one query, and means nothing beyond it.
	Score float64
	// Passage is the part of the text that is closest in meaning to the query, and
	// Closeness is about 0 if that is unrelated and 1 if it is the same. They
	// are zero for a row that has no vector, and in a search by words alone.
	Passage   string
	Closeness float64
}

// Search is a query that has been looked up in the index. It is safe for concurrent use.
type Search struct {
	store   *Store
	query   string
	ranker  *search.Ranker
	last    int
	filter  RowFilter
	allowed rowSet         // nil if the filter allows any time and session
	dated   rowSet         // the rows from a day or month that the query names
	near    *meaning.Query // nil in a search by words alone
	// stakes are the shares that the query's words have of it.
	stakes []float64
	cited  map[memory.SHA]bool
}

// Search looks a query up. Any text is a valid query. A session in the filter
// that is not stored gives [ErrNotFound].
func (s *Store) Search(query string, filter RowFilter) (*Search, error) {
	index := searchIndex{db: s.reads}
	if err := s.reads.QueryRow("SELECT coalesce(max(n), 0) FROM rows").Scan(&index.last); err != nil {
		return nil, indexError(err)
	}
	ranker, err := search.New(query, index)
	if err != nil {
		return nil, err
	}
	if filter.Session != "" {
		if filter.Session, err = s.SessionID(filter.Session); err != nil {
			return nil, err
		}
	}
	q := &Search{store: s, query: query, ranker: ranker, last: index.last, filter: filter}
	if filter.Session != "" || filter.timed() {
		q.allowed = make(rowSet, q.last+1)
		if err := s.markRows(q.allowed, filter); err != nil {
			return nil, err
		}
	}
	q.dated, err = q.datedRows()
	return q, err
}

// Allows reports whether the search's filter chooses the row.
func (q *Search) Allows(row RowInfo) bool { return q.filter.chooses(row) }

// Score scores a text that is not a row, on the scale of [Hit.Score]. It is
// zero for a text that has nothing of the query.
func (q *Search) Score(text string) float64 {
	score := q.ranker.Score(text) / q.ranker.Total()
	if q.near != nil {
		return q.fuseEntry(text, score)
	}
	return score
}

// Quote returns the stretch of text that has most of the query, on one line of
// at most limit characters.
func (q *Search) Quote(text string, limit int) string { return q.ranker.Quote(text, limit) }

// Coverage returns the share of the query that a text has, from 0 to 1.
func (q *Search) Coverage(text string) float64 { return q.ranker.Coverage(text) }

// Rows returns up to limit rows, the best first. Of two equals the later comes
// first, and then the lesser sha.
func (q *Search) Rows(limit int) ([]Hit, error) {
	limit = max(min(limit, q.last), 0)
	scores := q.candidates(max(minPool, 2*limit))
	if len(scores) == 0 {
		return nil, nil
	}
	infos, err := q.store.Standing(q.store.selectRows("n IN (SELECT value FROM json_each(?))", jsonList(slices.Collect(maps.Keys(scores)))))
	if err != nil {
		return nil, err
	}
	infos = slices.DeleteFunc(infos, func(info RowInfo) bool { return !q.Allows(info) })
	rows, err := q.store.ReadRows(infos)
	if err != nil {
		return nil, err
	}

	var hits []Hit
	for i, info := range infos {
		if text := rows[i].Text; !q.ranker.Empty() || q.ranker.Score(text) > 0 {
			hits = append(hits, Hit{RowInfo: info, Text: text, Score: scores[info.N] * q.ranker.Fit(text) / q.ranker.Total()})
		}
	}
	if q.near != nil {
		q.fuse(hits)
	}
	hits = slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Score == 0 })
	sortHits(hits)
	seen := map[string]bool{}
	for i, hit := range hits {
		if seen[hit.Text] {
			hits[i].Score *= repeatWeight
		}
		seen[hit.Text] = true
	}
	sortHits(hits)
	if q.near != nil {
		byNumber := func(n int) *memory.Row {
			return &rows[slices.IndexFunc(infos, func(r RowInfo) bool { return r.N == n })]
		}
		q.finish(hits[:min(max(limit, contenders), len(hits))], byNumber)
	}
	return hits[:min(limit, len(hits))], nil
}

func sortHits(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time), cmp.Compare(a.SHA, b.SHA))
	})
}

// candidates returns the numbers of the rows that are worth reading, with their scores so far.
func (q *Search) candidates(pool int) map[int]float64 {
	scores := map[int]float64{}
	if q.ranker.Empty() {
		for n := q.last; n > 0 && len(scores) < scanned && strings.TrimSpace(q.query) != ""; n-- {
			if q.allowed == nil || q.allowed.has(n) {
				scores[n] = 1
			}
		}
		return scores
	}
	favour := func(key search.Key) float64 {
		switch n := int(key.Row()); {
		case len(q.filter.Roles) > 0 && !key.In(q.filter.Roles), q.allowed != nil && !q.allowed.has(n):
			return 0
		case q.dated.has(n):
			return inPeriod
		}
		return 1
	}
	if q.near != nil {
		for _, n := range q.near.Nearest(pool/2, favour) {
			scores[n] = 0
		}
	}
	for _, c := range q.ranker.Best(pool, favour) {
		scores[int(c.Row)] = c.Score
	}
	return scores
}

// datedRows returns the rows from a day or month that the query names.
func (q *Search) datedRows() (rowSet, error) {
	var first, last int64
	err := q.store.reads.QueryRow("SELECT coalesce(min(started), 0), coalesce(max(ended), 0) FROM spans WHERE ended != 0").Scan(&first, &last)
	if err != nil {
		return nil, indexError(err)
	}
	rows := make(rowSet, q.last+1)
	for _, period := range prose.Periods(q.query, fromUnixMilli(first), fromUnixMilli(last)) {
		if err := q.store.markRows(rows, RowFilter{Since: period.Since, Until: period.Until}); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
