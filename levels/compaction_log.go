package levels

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// sessionLog is the [compact.Recorder] over a store, for one compaction. A
// state is kept as a run of no turns, whose key is the session's name.
type sessionLog struct {
	project *Project
	engine  string
	// unstored holds the session's rows until the first run needs them as parents.
	// They go in together, so that the store has them in the session's order.
	unstored []memory.Row
}

func (l *sessionLog) Record(ctx context.Context, run compact.Run) error {
	inputs := lists.Map(run.Inputs, loop.Input.ID)
	if l.unstored != nil {
		if _, err := l.project.storeRows(ctx, l.unstored); err != nil {
			return err
		}
		l.unstored = nil
	}
	header := l.project.runHeader(run.Spec, l.engine, inputs)
	header.Key = run.Request

	rec := &recorder{latest: header.Start, pending: []log.Record{{Run: header}}}
	for _, turn := range run.Turns {
		if err := rec.Record(ctx, turn); err != nil {
			return err
		}
	}
	end := log.Record{End: &log.End{Reason: log.Completed, Memory: rec.latest}}
	return l.project.Store.WriteRun(ctx, log.Sessions, append(rec.pending, end)...)
}

func (l *sessionLog) Cached(_ context.Context, request memory.SHA) (memory.Memory, error) {
	run, err := l.project.Store.LastRun(store.RunFilter{Stream: log.Sessions, Key: request, Done: true})
	if err != nil {
		return memory.Memory{}, err
	}
	return l.project.pastMemory(run.Memory)
}

func (l *sessionLog) Save(ctx context.Context, session memory.SHA, state compact.State) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return l.project.Store.WriteRun(ctx, log.Sessions,
		log.Record{Run: &log.Run{Level: memory.L2, Key: session}},
		log.Record{End: &log.End{Reason: log.Completed, State: data}})
}

func (l *sessionLog) States(_ context.Context, session memory.SHA) iter.Seq2[compact.State, error] {
	return func(yield func(compact.State, error) bool) {
		runs, err := l.project.Store.Runs(store.RunFilter{Stream: log.Sessions, Key: session, Done: true})
		if err != nil {
			yield(compact.State{}, err)
			return
		}
		for _, run := range slices.Backward(runs) {
			if !yield(l.state(run)) {
				return
			}
		}
	}
}

// state returns the state that a run keeps, or the zero state if it or any of its memories was erased.
func (l *sessionLog) state(run store.Run) (compact.State, error) {
	var state compact.State
	records, err := l.project.Store.Records(run)
	if err != nil {
		return state, err
	}
	end := records[len(records)-1].End
	if end == nil || len(end.State) == 0 {
		return state, nil
	}
	if err := json.Unmarshal(end.State, &state); err != nil {
		return state, fmt.Errorf("%s: %w", l.project.Store.LogPath(run), err)
	}
	for _, m := range append([]memory.Memory{state.Standing}, state.Unmerged...) {
		if _, err := l.project.Store.Memory(m.SHA); errors.Is(err, store.ErrNotFound) {
			return compact.State{}, nil
		} else if err != nil {
			return state, err
		}
	}
	return state, nil
}
