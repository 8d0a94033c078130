package compact

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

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

// compaction is the work of one call. It never writes into the caller's state.
type compaction struct {
	*session
	opts  Options
	state State
	// newKeep says that the options brought a text that the state lacked.
	newKeep bool
	cache   map[memory.SHA]memory.Memory

	parts    []Part
	usage    memory.Usage
	warnings []error
}

func (s Session) begin(ctx context.Context, state State, opts Options) (*compaction, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	split, err := s.split(opts)
	if err != nil {
		return nil, err
	}
	if state, err = split.resume(ctx, state, opts); err != nil {
		return nil, err
	}
	c := &compaction{session: split, opts: opts, state: state, cache: map[memory.SHA]memory.Memory{}}
	maps.Copy(c.cache, state.Cache)
	c.state.Keep = union(state.Keep, c.verbatim(opts.Keep))
	c.newKeep = len(c.state.Keep) > len(state.Keep)
	return c, nil
}

func (c *compaction) warn(err error) { c.warnings = append(c.warnings, err) }

// ranges returns the turns of the new epoch, and those of all epochs. Either may be empty.
func (c *compaction) ranges() (epoch, span memory.Range) {
	epoch = memory.Range{Start: c.opts.KeepFirst, End: len(c.turns) - c.opts.KeepRecent}
	if c.state.Block == nil {
		return epoch, epoch
	}
	covered := c.state.Block.KeepCompacted
	epoch.Start = covered.End
	return epoch, memory.Range{Start: covered.Start, End: max(epoch.End, covered.End)}
}

// run makes the new epoch's memories, merges, and sets the new block.
func (c *compaction) run(ctx context.Context) (Outcome, error) {
	old := c.state.Block
	epoch, span := c.ranges()
	if span.Start >= span.End {
		return NothingNew, nil
	}
	outcome := NothingNew
	if epoch.Start < epoch.End {
		outcome = Compacted
		c.inherit(epoch)
	}
	frame, err := c.frame(span)
	if err != nil {
		return NothingNew, err
	}

	if outcome == Compacted {
		memories, err := c.summarise(ctx, epoch, frame.room)
		if err != nil {
			return NothingNew, err
		}
		c.state.Unmerged = slices.Concat(c.state.Unmerged, memories)
		c.state.Epochs++
		if old != nil {
			c.state.History = append(slices.Clip(c.state.History), old.Superseded())
		}
	}
	if merged, err := c.merge(ctx, frame.room); err != nil {
		return NothingNew, err
	} else if merged {
		outcome = Compacted
	}

	c.parts = c.summary(frame, span)
	block := c.block(span, join(c.parts))
	if outcome == NothingNew {
		block.CreatedAt = old.CreatedAt
	}
	c.state.Block, c.state.Cache = &block, nil
	if c.opts.Recorder != nil && (outcome == Compacted || c.newKeep) {
		saved := c.state
		saved.History = nil
		return outcome, c.opts.Recorder.Save(ctx, c.name(), saved)
	}
	return outcome, nil
}

func (c *compaction) block(span memory.Range, summary string) memory.Block {
	return memory.Block{
		KeepFirst:     &memory.Range{End: span.Start},
		KeepCompacted: memory.Compacted{Range: span, Summary: summary},
		KeepRecent:    &memory.Range{Start: span.End, End: len(c.turns)},
		CreatedAt:     time.Now().UTC().Truncate(time.Second),
		Hash:          c.hashes[span.End-1],
	}
}
