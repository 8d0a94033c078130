package compact

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mem-engine/mem/memory"
)

// Outcome says what a compaction did.
type Outcome int

// The outcomes.
const (
	NothingNew Outcome = iota // every turn is either kept whole or summarised already
	NotDue                    // the context is still within its share of the window
	Compacted                 // there is a new block
)

// Result is a session as it is to be sent to a model.
type Result struct {
	Outcome Outcome
	// Messages are the kept turns, the summary and all that came after. In
	// Anthropic's form the system prompt is apart from them, in System.
	Messages []json.RawMessage
	System   json.RawMessage
	// State is for the next call. It is set even when there is an error.
	State State

	// Summary is empty until there is a block. Parts is the same text in
	// sections, unless the compaction was not due.
	Summary string
	Parts   []Part
	// Contract is what follows the summary: the text of an owner-verified
	// contract, or a line with the path of any other.
	Contract string

	// Tokens is the size of the context before the compaction, if a window was given.
	Tokens int
	Usage  memory.Usage
	// Warnings may hold [ErrNotMerged] and [ErrCannotFit], with their causes.
	Warnings []error
}

// Compact compacts messages in OpenAI's or Anthropic's form. They must be the
// whole session, and state must be what the previous call returned. See
// [Session.Compact].
func Compact(ctx context.Context, messages []json.RawMessage, state State, opts Options) (Result, error) {
	s, err := NewSession(messages)
	if err != nil {
		return Result{State: state}, err
	}
	return s.Compact(ctx, state, opts)
}

// Compact summarises the turns that are neither kept nor summarised already, if
// that is due, and loads the session through its newest block. A state whose
// block the session no longer matches is void, and the summary starts afresh.
func (s Session) Compact(ctx context.Context, state State, opts Options) (Result, error) {
	c, err := s.begin(ctx, state, opts)
	if err != nil {
		return Result{State: state}, err
	}
	result := Result{Outcome: NotDue}
	var due bool
	if result.Tokens, due = c.due(); due {
		before := c.state
		if result.Outcome, err = c.run(ctx); err != nil {
			before.Cache = c.cache
			return Result{State: before, Usage: c.usage}, err
		}
	}
	c.load(&result)
	if opts.Window > 0 && result.Outcome != NotDue {
		if size := estimate(result); size > c.target() {
			c.warn(fmt.Errorf("%w: the turns kept whole and the summary take about %d tokens, and the target is %d; keep fewer turns",
				ErrCannotFit, size, c.target()))
		}
	}
	result.Usage, result.Warnings = c.usage, c.warnings
	return result, nil
}

// Due reports whether Compact would summarise or merge anything now, for a
// caller that has something to get ready or to announce first.
func (s Session) Due(ctx context.Context, state State, opts Options) (bool, error) {
	c, err := s.begin(ctx, state, opts)
	if err != nil {
		return false, err
	}
	_, due := c.due()
	epoch, _ := c.ranges()
	return due && (epoch.Start < epoch.End || len(c.state.Unmerged) > 0), nil
}

// Load returns the session as the state's block has it, or whole if there is
// none or it is void. It compacts nothing, and never calls the model.
func (s Session) Load(ctx context.Context, state State, opts Options) (Result, error) {
	c, err := s.begin(ctx, state, opts)
	if err != nil {
		return Result{State: state}, err
	}
	result := Result{Outcome: NotDue}
	c.load(&result)
	return result, nil
}
