package levels

import (
	"iter"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/loop"
)

// branch is one reader's view of a shared sequence of inputs.
type branch struct {
	items chan item
	done  chan struct{}
}

type item struct {
	input loop.Input
	err   error
}

// tee lets n runs consume one sequence side by side, so that it is read from the
// log once. It stays only a little ahead of the slowest, so every branch must be
// in use at the same time, and be closed. The caller runs pump.
func tee(source iter.Seq2[loop.Input, error], n int) (branches []branch, pump func()) {
	for range n {
		branches = append(branches, branch{make(chan item, 2), make(chan struct{})})
	}
	send := func(next item) (open bool) {
		for _, b := range branches {
			select {
			case b.items <- next:
				open = true
			case <-b.done:
			}
		}
		return open
	}
	return branches, func() {
		// A panic goes to the runs, or they would take it for the end of their inputs.
		if err := beside.Catch(func() error {
			source(func(input loop.Input, err error) bool { return send(item{input, err}) })
			return nil
		}); err != nil {
			send(item{err: err})
		}
		for _, b := range branches {
			close(b.items)
		}
	}
}

func (b branch) inputs(yield func(loop.Input, error) bool) {
	for item := range b.items {
		if !yield(item.input, item.err) {
			return
		}
	}
}

func (b branch) close() { close(b.done) }
