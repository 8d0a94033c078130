package levels

import (
	"errors"
	"slices"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/store"
)

// A run of the embedded client carries on from the one before it, and so keeps that
// one in the store. Now and then it starts afresh instead, and reads all the rows.
// The store can then fold the earlier runs, and the memory no longer depends on
// the updates in which the rows came.

// carryLimit is how many runs carry on from each other before one starts afresh. An update
// leaves about as many bytes as 64 rows take, so the old runs never outweigh the rows by much.
func carryLimit(rows int) int { return max(24, rows/64) }

// conditions are what, besides the rows, decide the memory of a run that starts afresh.
type conditions struct {
	byContent bool
	// exclusions counts all that keeps entries out. It only grows.
	exclusions int
}

func (p *Project) conditions() (conditions, error) {
	synced, syncedErr := p.Store.Synced()
	retractions, retractionsErr := p.corrections(log.Retract)
	withdrawals, withdrawalsErr := p.Store.Corrections(withdrawalKey())
	tombstones, err := p.Store.Tombstones()
	return conditions{synced, len(retractions) + len(withdrawals) + len(tombstones)},
		errors.Join(syncedErr, retractionsErr, withdrawalsErr, err)
}

// mustStartAfresh reports whether a query's memory must be made again: for
// [ExtractOptions.Whole], or because it was made from rows that now count otherwise.
func (e *extractor) mustStartAfresh(pos position) (bool, error) {
	if pos.engine != log.Embedded || pos.done.ID == "" || pos.done.ID != pos.current.ID {
		return false, nil
	}
	last, err := e.Store.Header(pos.done)
	return e.rowsChangedSince(last) || e.whole && (last.Rows.From > 0 || (conditions{last.Rows.ByContent, last.Exclusions}) != e.conditions), err
}

// rowsChangedSince reports whether a row, which may have overruled others, has since
// been disowned, or has turned out to be dated in the future, or no longer is.
func (e *extractor) rowsChangedSince(run log.Run) bool {
	return run.Disowned != len(e.disowned) || !run.Rows.Future.Equal(e.planner.future)
}

// placeEmbedded turns the set of an embedded run into all the rows, if it is to start
// afresh, and returns the number of runs that it carries on from, and of the rows
// that were disowned when the first of them began.
func (e *extractor) placeEmbedded(pos position, set *log.RowSet) (carried, disowned int, err error) {
	if !pos.unfinished() {
		set.ByContent = e.conditions.byContent
	}
	if set.From == 0 {
		return 0, len(e.disowned), nil
	}
	last, err := e.Store.Header(pos.done)
	owed := e.whole || e.rowsChangedSince(last)
	if err != nil || pos.unfinished() || !owed && (last.Carried < carryLimit(set.To) || !set.Since.IsZero()) {
		return last.Carried + 1, last.Disowned, err
	}
	// What the first of the runs passed over stays passed over.
	headers, err := e.carriedFrom(pos)
	if err != nil {
		return 0, 0, err
	}
	if first := headers[0].Rows; set.Since.IsZero() && !first.Since.IsZero() {
		set.Since, set.SinceUpTo = first.Since, first.LastPassedOver()
	}
	set.From = 0
	return 0, len(e.disowned), nil
}

// carriedFrom returns the headers of the completed runs since the last that started afresh, oldest first.
func (p *Project) carriedFrom(pos position) ([]log.Run, error) {
	runs, err := p.Store.Runs(store.RunFilter{Stream: pos.query.Question.ID, Key: pos.key, Done: true})
	var headers []log.Run
	for _, run := range slices.Backward(runs) {
		header, err := p.Store.Header(run)
		if err != nil {
			return nil, err
		}
		if headers = append(headers, header); header.Rows.From == 0 {
			break
		}
	}
	slices.Reverse(headers)
	return headers, err
}
