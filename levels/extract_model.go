package levels

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/clock"
	"github.com/mem-engine/mem/loop"
)

var errStopped = errors.New("left for the next run")

// runPaid does the jobs that a model answers. A bad reply ends only its own
// run. Any other failure, such as a bad key, would meet the rest too, so those
// that have not begun are left for next time, and it is reported only once.
func (e *extractor) runPaid(ctx context.Context, jobs []*job) {
	if len(jobs) == 0 {
		return
	}
	var failed atomic.Bool
	_ = beside.Each(jobs, e.Model.Parallel, func(j *job) error { // each job keeps its own error
		if failed.Load() {
			j.err = errStopped
			return nil
		}
		j.err = beside.Catch(func() error { return e.runModel(ctx, j) })
		if j.err != nil && !errors.Is(j.err, loop.ErrBadReply) && failed.Swap(true) {
			j.err = errStopped
		}
		return nil
	})
}

func (e *extractor) runModel(ctx context.Context, j *job) error {
	aside, err := e.setAside(j.pos)
	if err != nil {
		return err
	}
	client := clientFunc(func(ctx context.Context, req loop.Request) (loop.Reply, error) {
		id := req.Input.ID()
		if slices.ContainsFunc(aside, func(c failedChunk) bool { return c.id == id }) {
			return loop.Reply{SetAside: true}, nil
		}
		// An entry that was made under a clock that was ahead could never be replaced.
		req.Entries = slices.Clone(req.Entries)
		for i := range req.Entries {
			req.Entries[i].Date = clock.Believed(req.Entries[i].Date)
		}
		return e.Model.Client.Step(ctx, req)
	})
	return e.execute(ctx, j, e.inputsOf(j.feed), client)
}
