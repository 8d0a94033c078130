package store

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Tombstones returns all that the project was told to forget, oldest first.
// That cannot change while the store is open. The caller must not change it either.
func (s *Store) Tombstones() ([]log.Tombstone, error) { return s.tombstones() }

// readTombstones reads the tombstones from the log alone, and returns all that
// it can even with an error. Unfinished is the last run, if that has not ended.
func (l layout) readTombstones() (all []log.Tombstone, unfinished *replayed, err error) {
	ids, err := log.Runs(l.stream(log.Forgotten))
	for i, id := range ids {
		tail, readErr := l.scan(log.Forgotten, id, func(record log.Record) {
			if record.Tombstone != nil {
				all = append(all, *record.Tombstone)
			}
		})
		if log.IsDamage(tail.stop) {
			readErr = damaged(tail.place(), tail.stop)
		}
		if i == len(ids)-1 && !tail.ended {
			unfinished = &tail
		}
		err = errors.Join(err, readErr)
	}
	return all, unfinished, err
}

// checkMadeAfter gives stale unless the attached index of that name has the last run
// of a stream. Erasing and folding move lines, and leave such a run to show it.
func (l layout) checkMadeAfter(db querier, name, stream string, stale error) error {
	ids, err := log.Runs(l.stream(stream))
	if len(ids) == 0 {
		return err
	}
	seen, err := collect(db, column[string], "SELECT id FROM "+name+".runs WHERE id = ?", ids[len(ids)-1])
	if isCorrupt(err) || err == nil && len(seen) == 0 {
		return stale
	}
	return err
}

var (
	errBeforeErasure = fmt.Errorf("%w (it is older than the last `mem forget`)", errNoIndex)
	errBeforeFold    = fmt.Errorf("%w (it is of runs that have since been folded)", errNoIndex)
)

// doomed is the union of some tombstones.
type doomed struct {
	rows  map[memory.SHA]bool
	runs  map[string]bool
	marks forgotten.Marks
}

func doomedBy(tombstones ...log.Tombstone) doomed {
	return doomed{
		rows:  lists.Set(lists.FlatMap(tombstones, func(t log.Tombstone) []memory.SHA { return t.Rows })),
		runs:  lists.Set(lists.FlatMap(tombstones, func(t log.Tombstone) []string { return t.Runs })),
		marks: forgotten.Of(tombstones),
	}
}

// names reports whether a record of the given run is to be erased.
func (d doomed) names(stream, runID string, record log.Record) bool {
	switch {
	case record.Row != nil:
		return d.rows[record.Row.SHA]
	case stream == log.Corrections:
		// The run itself stands, so that a retraction goes on barring its target.
		return d.runs[runID] && record.Correction != nil
	}
	return d.runs[runID] && record.Turn == nil
}

func (d doomed) anyRow(shas []memory.SHA) bool {
	return slices.ContainsFunc(shas, func(sha memory.SHA) bool { return d.rows[sha] })
}

// Erasures counts the times that a project was told to forget, without opening
// its store. A process that holds on to the project's text drops it when this changes.
func Erasures(home, project string) (int, error) {
	ids, err := log.Runs(layout{home, project}.stream(log.Forgotten))
	return len(ids), err
}
