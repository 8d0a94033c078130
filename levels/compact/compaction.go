package compact

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/memory"
)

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

	sections := c.summary(frame, span)
	c.parts = partsOf(sections)
	block := c.block(span, summary.Join(sections))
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

func (c *compaction) block(span memory.Range, text string) memory.Block {
	return memory.Block{
		KeepFirst:     &memory.Range{End: span.Start},
		KeepCompacted: memory.Compacted{Range: span, Summary: text},
		KeepRecent:    &memory.Range{Start: span.End, End: len(c.turns)},
		CreatedAt:     time.Now().UTC().Truncate(time.Second),
		Hash:          c.hashes[span.End-1],
	}
}
