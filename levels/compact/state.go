package compact

import (
	"context"

	"github.com/mem-engine/mem/memory"
)

// State is what one compaction of a session hands to the next. It is saved and
// restored with encoding/json. The zero value is a session never compacted.
type State struct {
	// Block is the newest block, or nil. History holds those of older epochs.
	Block   *memory.Block  `json:"block,omitempty"`
	History []memory.Block `json:"history,omitempty"`
	// Epochs counts the epochs that the block spans.
	Epochs int `json:"epochs"`

	// Standing is the merged summary, and Unmerged holds the epoch memories that
	// are not yet in it.
	Standing memory.Memory   `json:"standing,omitzero"`
	Unmerged []memory.Memory `json:"unmerged,omitempty"`
	// Inherited is a summary that was among the messages, of turns that are
	// not. The next merge takes it in.
	Inherited string `json:"inherited,omitempty"`
	// SummaryChars is the budget that Standing was made for.
	SummaryChars int `json:"summary_chars,omitempty"`

	// Keep holds every text that was given in [Options.Keep].
	Keep []string `json:"keep,omitempty"`
	// Cache holds, by the hash of its request, each epoch memory that a failed
	// compaction had already paid for.
	Cache map[memory.SHA]memory.Memory `json:"cache,omitempty"`
}

// Merged reports whether there is a summary and every epoch is merged into it.
func (s State) Merged() bool { return s.Block != nil && len(s.Unmerged) == 0 }

// resume returns the state to go on from: the given one unless the session has
// been rewound, else the recorder's newest that suits the options.
func (s *session) resume(ctx context.Context, given State, opts Options) (State, error) {
	if s.holds(given.Block) {
		return given, nil
	}
	fresh := State{Keep: given.Keep, Cache: given.Cache}
	if opts.Recorder == nil || len(s.turns) == 0 {
		return fresh, nil
	}
	for saved, err := range opts.Recorder.States(ctx, s.name()) {
		if err != nil {
			return fresh, err
		}
		if !s.startsWith(saved.Block) {
			continue
		}
		// Taking back a recent turn voids the block, but it is the same session.
		fresh.Keep = union(saved.Keep, fresh.Keep)
		if s.holds(saved.Block) && s.suits(saved, opts) {
			saved.Keep, saved.Cache = fresh.Keep, fresh.Cache
			return saved, nil
		}
	}
	return fresh, nil
}

// holds reports whether the block is one of this session, as it now is.
func (s *session) holds(b *memory.Block) bool {
	return s.startsWith(b) && b.KeepCompacted.End <= b.Turns() && b.Turns() <= len(s.turns)
}

// startsWith reports whether the session has the turns that the block's hash covers.
func (s *session) startsWith(b *memory.Block) bool {
	if b == nil {
		return false
	}
	r := b.KeepCompacted
	return 0 <= r.Start && r.Start < r.End && r.End <= len(s.turns) && s.hashes[r.End-1] == b.Hash
}

// suits reports whether going on from a state gives what the options ask for.
// One session may be compacted with several settings, by a hook and by hand.
func (s *session) suits(state State, opts Options) bool {
	r := state.Block.KeepCompacted
	// Quotes cost nothing to select again, when there is room for more.
	roomier := opts.Model == nil && opts.SummaryChars > state.SummaryChars
	return r.Start == opts.KeepFirst && r.End <= len(s.turns)-opts.KeepRecent && !roomier
}
