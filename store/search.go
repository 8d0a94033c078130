package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/rank"
	"github.com/mem-engine/mem/memory"
)

const (
	// minPool is the least number of rows that are read to judge their wording.
	minPool = 120
	// scanned is how many of the latest rows are read for a query that has no
	// words, such as "=>", since the index cannot find it.
	scanned = 2000
	// repeatWeight sinks a text that has been found already, such as a command run many times.
	repeatWeight = 0.1
)

// RowFilter chooses rows. A zero field chooses any.
type RowFilter struct {
	Roles []memory.Role
	// Since is inclusive and Until is not. With either, rows that have no time are left out.
	Since, Until time.Time
	// Session is the start of a session's id.
	Session string
}

// Hit is a row that a search found.
type Hit struct {
	RowInfo
	Text string
	// Score compares the hits of one search, and means nothing beyond it.
	Score float64
}

// Search is a query that has been looked up in the index.
type Search struct {
	store   *Store
	query   string
	ranker  *rank.Ranker
	last    int
	roles   []memory.Role
	allowed rowSet // nil if the filter allows any time and session
}

// Search looks a query up. Any text is a valid query. A session in the filter
// that is not stored gives [ErrNotFound].
func (s *Store) Search(query string, filter RowFilter) (*Search, error) {
	index := searchIndex{db: s.reads}
	if err := s.reads.QueryRow("SELECT coalesce(max(n), 0) FROM rows").Scan(&index.last); err != nil {
		return nil, indexError(err)
	}
	ranker, err := rank.New(query, index)
	if err != nil {
		return nil, err
	}
	q := &Search{store: s, query: query, ranker: ranker, last: index.last, roles: filter.Roles}
	if filter.Session != "" || !filter.Since.IsZero() || !filter.Until.IsZero() {
		q.allowed = make(rowSet, q.last+1)
		err = s.markRows(q.allowed, filter)
	}
	return q, err
}

// Allows reports whether the search's filter chooses the row.
func (q *Search) Allows(row RowInfo) bool {
	return (len(q.roles) == 0 || slices.Contains(q.roles, row.Role)) && (q.allowed == nil || q.allowed.has(row.N))
}

// Score scores a text that is not a row, on the scale of [Hit.Score]. It is
// zero for a text that has no part of the query.
func (q *Search) Score(text string) float64 { return q.ranker.Score(text) }

// Quote returns the stretch of text that has most of the query, on one line of
// at most limit characters.
func (q *Search) Quote(text string, limit int) string { return q.ranker.Quote(text, limit) }

// Coverage returns the share of the query that a text has, from 0 to 1.
func (q *Search) Coverage(text string) float64 { return q.ranker.Coverage(text) }

// Rows returns up to limit rows, the best first. Of two equals the later comes
// first, and then the lesser sha.
func (q *Search) Rows(limit int) ([]Hit, error) {
	limit = max(min(limit, q.last), 0)
	scores, err := q.candidates(max(minPool, 2*limit))
	if err != nil || len(scores) == 0 {
		return nil, err
	}
	list, _ := json.Marshal(slices.Collect(maps.Keys(scores))) // numbers cannot fail
	infos, err := q.store.selectRows("n IN (SELECT value FROM json_each(?))", string(list))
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
		text := rows[i].Text
		if !q.ranker.Empty() || q.Score(text) > 0 {
			hits = append(hits, Hit{info, text, scores[info.N] * q.ranker.Fit(text)})
		}
	}
	sortHits(hits)
	seen := map[string]bool{}
	for i, hit := range hits {
		if seen[hit.Text] {
			hits[i].Score *= repeatWeight
		}
		seen[hit.Text] = true
	}
	sortHits(hits)
	return hits[:min(limit, len(hits))], nil
}

func sortHits(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time), cmp.Compare(a.SHA, b.SHA))
	})
}

// candidates returns the numbers of the rows that are worth reading, with their scores so far.
func (q *Search) candidates(pool int) (map[int]float64, error) {
	scores := map[int]float64{}
	if q.ranker.Empty() {
		for n := q.last; n > 0 && len(scores) < scanned && strings.TrimSpace(q.query) != ""; n-- {
			if q.allowed == nil || q.allowed.has(n) {
				scores[n] = 1
			}
		}
		return scores, nil
	}
	dated, err := q.dated()
	if err != nil {
		return nil, err
	}
	for _, c := range q.ranker.Best(pool, func(key rank.Key) float64 {
		switch n := int(key.Row()); {
		case len(q.roles) > 0 && !key.In(q.roles), q.allowed != nil && !q.allowed.has(n):
			return 0
		case dated.has(n):
			return rank.InPeriod
		}
		return 1
	}) {
		scores[int(c.Row)] = c.Score
	}
	return scores, nil
}

// dated returns the rows from a day or month that the query names.
func (q *Search) dated() (rowSet, error) {
	var first, last int64
	err := q.store.reads.QueryRow("SELECT coalesce(min(started), 0), coalesce(max(ended), 0) FROM spans WHERE ended != 0").Scan(&first, &last)
	if err != nil {
		return nil, indexError(err)
	}
	rows := make(rowSet, q.last+1)
	for _, period := range rank.Periods(q.query, fromUnixMilli(first), fromUnixMilli(last)) {
		if err := q.store.markRows(rows, RowFilter{Since: period.Since, Until: period.Until}); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// RowsByPrefix returns the rows whose sha starts with the given hex digits.
func (s *Store) RowsByPrefix(prefix string) ([]RowInfo, error) {
	return s.selectRows("sha >= ?1 AND sha < ?1 || 'g'", prefix)
}

// rowSet is a set of row numbers.
type rowSet []bool

func (set rowSet) has(n int) bool { return n < len(set) && set[n] }

// markRows adds the rows of the filter's time and session to a set.
func (s *Store) markRows(set rowSet, filter RowFilter) error {
	condition, args := "true", []any(nil)
	if !filter.Since.IsZero() || !filter.Until.IsZero() {
		since, until := filter.Since.UnixMilli(), int64(math.MaxInt64)
		if !filter.Until.IsZero() {
			until = filter.Until.UnixMilli()
		}
		condition = "ended >= ?1 AND started < ?2 AND time >= ?1 AND time < ?2 AND time != 0"
		args = []any{since, until}
	}
	if filter.Session != "" {
		session, err := s.sessionNamed(filter.Session)
		if err != nil {
			return err
		}
		condition, args = condition+" AND session = ?", append(args, session)
	}
	chosen, err := numbers[int64](s.reads, "SELECT group_concat(n) FROM spans CROSS JOIN rows ON n BETWEEN first AND last WHERE "+condition, args...)
	for _, n := range chosen {
		if n < int64(len(set)) {
			set[n] = true
		}
	}
	return err
}

// sessionNamed returns the session with that id, or else the only one whose id starts so.
func (s *Store) sessionNamed(prefix string) (string, error) {
	ids, err := collect(s.reads, column[string],
		"SELECT DISTINCT session FROM spans WHERE substr(session, 1, length(?1)) = ?1 ORDER BY session LIMIT 2", prefix)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("session %q: %w; `mem sessions` lists them", prefix, ErrNotFound)
	case len(ids) > 1 && ids[0] != prefix:
		return "", fmt.Errorf("session %q could be %q or %q; give more of its id", prefix, ids[0], ids[1])
	}
	return ids[0], nil
}
