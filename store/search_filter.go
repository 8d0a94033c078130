package store

import (
	"math"
	"slices"
	"time"

	"github.com/mem-engine/mem/memory"
)

// RowFilter chooses rows. A zero field chooses any.
type RowFilter struct {
	Roles []memory.Role
	// Since is inclusive and Until is not. With either, rows that have no time are left out.
	Since, Until time.Time
	// Session is the start of a session's id.
	Session string
}

func (f RowFilter) timed() bool { return !f.Since.IsZero() || !f.Until.IsZero() }

// chooses takes the filter's session for a whole id.
func (f RowFilter) chooses(row RowInfo) bool {
	inTime := !row.Time.IsZero() && !row.Time.Before(f.Since) && (f.Until.IsZero() || row.Time.Before(f.Until))
	return (inTime || !f.timed()) && (f.Session == "" || row.Session == f.Session) &&
		(len(f.Roles) == 0 || slices.Contains(f.Roles, row.Role))
}

// rowSet is a set of row numbers.
type rowSet []bool

func (set rowSet) has(n int) bool { return n < len(set) && set[n] }

// markRows adds the rows of the filter's time and session to a set. A span that
// is all within the time is added without a look at its rows, so the set may
// gain some that have no time.
func (s *Store) markRows(set rowSet, filter RowFilter) error {
	since, until := int64(math.MinInt64), int64(math.MaxInt64)
	if filter.timed() {
		since = max(filter.Since.UnixMilli(), 1)
	}
	if !filter.Until.IsZero() {
		until = filter.Until.UnixMilli()
	}
	bounds, err := numbers[int64](s.reads, `
		WITH touched AS (
			SELECT first, last, started >= ?1 AND ended < ?2 AS within FROM spans
			WHERE ended >= ?1 AND started < ?2 AND ?3 IN ('', session))
		SELECT group_concat(first || ',' || last) FROM (
			SELECT first, last FROM touched WHERE within
			UNION ALL
			SELECT n, n FROM touched CROSS JOIN rows ON n BETWEEN first AND last
			WHERE NOT within AND time >= ?1 AND time < ?2)`, since, until, filter.Session)
	for pair := range slices.Chunk(bounds, 2) {
		for n := pair[0]; n <= pair[1] && n < int64(len(set)); n++ {
			set[n] = true
		}
	}
	return err
}

// RowsDuring returns the rows from since up to, but not including, until.
func (s *Store) RowsDuring(since, until time.Time) ([]RowInfo, error) {
	return s.selectRows(`n IN (SELECT n FROM spans CROSS JOIN rows ON n BETWEEN first AND last
		WHERE ended >= ?1 AND started < ?2 AND time >= ?1 AND time < ?2)`, max(since.UnixMilli(), 1), until.UnixMilli())
}
