package compact

import (
	"context"
	"iter"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// Run is one completed run of the loop: an epoch's chunk, or a merge.
type Run struct {
	// Request is the hash of what the model was asked. It is empty if the
	// result must not be reused.
	Request memory.SHA
	Spec    loop.Spec
	// Inputs and Turns are of the same length.
	Inputs []loop.Input
	Turns  []memory.Turn
}

// Recorder keeps the runs and states of any number of sessions. An error from it
// ends the compaction.
type Recorder interface {
	// Record keeps a run, and Cached returns the final memory of the one with the
	// given request, or the zero memory.
	Record(context.Context, Run) error
	Cached(ctx context.Context, request memory.SHA) (memory.Memory, error)

	// Save keeps a state, which comes without its History. States yields those
	// saved for a session, the newest first. A session is named by its first
	// turn, so its forks share the name.
	Save(ctx context.Context, session memory.SHA, state State) error
	States(ctx context.Context, session memory.SHA) iter.Seq2[State, error]
}
