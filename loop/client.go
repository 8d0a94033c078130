package loop

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/memory"
)

// Client decides one turn. It must not change the request.
type Client interface {
	Step(context.Context, Request) (Reply, error)
}

// ErrBadReply marks a client's error as the fault of one reply: malformed, cut
// off or a refusal, even when asked for again. Other inputs may still work.
var ErrBadReply = errors.New("the model gave no usable reply")

// Request is what a client is given in one turn.
type Request struct {
	Question memory.Question
	// Entries are the memory so far.
	Entries []memory.Entry
	Input   Input
	// Budget is the number of characters that the memory may hold. Zero is no limit.
	Budget int
	// ExitGate says whether the reply's Exit will be honoured.
	ExitGate bool

	exclude func(memory.Entry) bool
}

// ChangedBy reports whether a candidate would change the memory, once the loop
// has dropped what is excluded and held the rest to the budget.
func (r Request) ChangedBy(candidate []memory.Entry) bool {
	spec := Spec{Budget: r.Budget, Exclude: r.exclude}
	return !same(r.Entries, spec.fit(spec.admit(candidate)))
}

// Reply is a client's answer to one turn.
type Reply struct {
	// Update is the update gate. When it is false, Entries is ignored.
	Update bool
	// Entries is the whole candidate memory, the best first. The loop drops
	// from the end to hold the budget.
	Entries []memory.Entry
	// Exit is the exit gate: there is enough to answer the question.
	Exit bool

	// Dropped, SetAside and Usage are passed on to the [memory.Turn]. Usage
	// counts even when Step also returns an error.
	Dropped  int
	SetAside bool
	Usage    memory.Usage
}

// Recorder is told of each turn before the next begins. An error from it ends the run.
type Recorder interface {
	Record(context.Context, memory.Turn) error
}
