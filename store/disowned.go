package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// A row is disowned when its transcript no longer gives it: its turn was undone,
// or an earlier release misread it. It stays in the log, and counts for nothing.

// disownedKey is the key of the retractions that name such rows.
func disownedKey() memory.SHA { return memory.Digest("mem/disowned/1") }

// Disown logs that the given rows are disowned, for good.
func (s *Store) Disown(ctx context.Context, rows []memory.SHA) error {
	return s.WriteRun(ctx, log.Corrections, log.Record{Run: &log.Run{Key: disownedKey()}},
		log.Record{Correction: &log.Correction{Kind: log.Retract, Nodes: rows, Time: time.Now().UTC()}},
		log.Record{End: &log.End{Reason: log.Completed}})
}

// Disowned returns the set of disowned rows.
func (s *Store) Disowned() (map[memory.SHA]bool, error) {
	corrections, err := s.Corrections(disownedKey())
	return lists.Set(lists.FlatMap(corrections, func(c log.Correction) []memory.SHA { return c.Nodes })), err
}

// Standing returns the given rows less the disowned ones, or else the error that came
// with them. If any is disowned, the rest go by time, since what replaced it was stored late.
func (s *Store) Standing(rows []RowInfo, err error) ([]RowInfo, error) {
	if err != nil {
		return nil, err
	}
	disowned, err := s.Disowned()
	standing := slices.DeleteFunc(rows, func(row RowInfo) bool { return disowned[row.SHA] })
	if len(standing) < len(rows) {
		slices.SortStableFunc(standing, func(a, b RowInfo) int { return a.Time.Compare(b.Time) })
	}
	return standing, err
}

// RowsFrom returns the shas of the rows, up to number to, that are of the given sessions or sources.
func (s *Store) RowsFrom(sessions, sources []string, to int) ([]memory.SHA, error) {
	return collect(s.reads, column[memory.SHA], `SELECT sha FROM spans CROSS JOIN rows ON n BETWEEN first AND last WHERE first <= ?2 AND
		(session IN (SELECT value FROM json_each(?1, '$[0]')) OR source IN (SELECT value FROM json_each(?1, '$[1]')))`, jsonList([][]string{sessions, sources}), to)
}

// TwinPrompts returns the user's rows of the given seconds, in Unix time, that
// share their second and their length with another.
func (s *Store) TwinPrompts(seconds []int64) ([]RowInfo, error) {
	// Only the spans that cover one of the seconds are searched, since no index has the rows' times.
	spans, err := collect(s.reads, func(rows *sql.Rows) (sp span, err error) {
		err = rows.Scan(&sp.first, &sp.started, &sp.ended)
		return sp, err
	}, "SELECT first, started / 1000, ended / 1000 FROM spans")
	if err != nil {
		return nil, err
	}
	seconds = slices.Sorted(slices.Values(seconds))
	firsts := lists.Choose(spans, func(sp span) (int64, bool) {
		i, _ := slices.BinarySearch(seconds, sp.started)
		return int64(sp.first), i < len(seconds) && seconds[i] <= sp.ended
	})
	return s.selectRows(`n IN (SELECT n FROM (SELECT n, count(*) OVER (PARTITION BY time / 1000, chars) AS alike
		FROM spans CROSS JOIN rows ON n BETWEEN first AND last WHERE first IN (SELECT value FROM json_each(?1, '$[0]'))
		AND role = ?2 AND time / 1000 IN (SELECT value FROM json_each(?1, '$[1]'))) WHERE alike > 1)`, jsonList([][]int64{firsts, seconds}), memory.RoleUser)
}
