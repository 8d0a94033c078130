package compact

import (
	"fmt"
	"time"

	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// Form is a provider's way of writing messages.
type Form int

// The forms of messages.
const (
	AsGiven Form = iota // the form of the caller's own messages
	OpenAI
	Anthropic
)

// Options are the settings of a compaction. Start from [DefaultOptions].
type Options struct {
	// Model writes the summaries. With none, code selects quotes.
	Model chat.Model
	// Recorder, if set, is given every run and state, and is asked for earlier ones.
	Recorder Recorder

	// Scrub, if set, removes what must reach neither the model nor the state,
	// besides the secrets that always are removed. Kept turns are left as they are.
	Scrub func(string) string

	// Pins are put word for word in this compaction's summary. Keep is the same,
	// but is remembered in the state for all that follow. Both count against
	// SummaryChars.
	Pins, Keep []string
	// Contract is appended to the summary, outside SummaryChars, if the session
	// is its owner or shows itself writing it. Otherwise only its path is.
	Contract memory.Contract

	// Window is the size of the agent's context, in tokens. Nothing is compacted
	// until the session passes the share At of it. Zero compacts at once.
	Window int
	At     float64

	// KeepFirst and KeepRecent are the numbers of turns that stay whole. A turn
	// that has been summarised stays so, whatever they are later.
	KeepFirst, KeepRecent int
	// SummaryChars is the most characters in a summary.
	SummaryChars int
	// Form is the form of the messages that come back.
	Form Form

	// The rest bear on a model alone.

	// ChunkChars is the most characters of an epoch in one request, unless a
	// single turn is longer. Zero makes the epoch one chunk.
	ChunkChars int
	// Prompt replaces the built-in compaction prompt.
	Prompt string
	// Slot sends the requests to one of llama.cpp's slots, which leaves the
	// agent's own prompt cache alone.
	Slot *int
	// MergeTimeout bounds each merge request. Zero is no limit.
	MergeTimeout time.Duration
}

// DefaultOptions returns the settings that mem uses when it is given none.
func DefaultOptions() Options {
	return Options{
		At: 0.8, KeepFirst: 2, KeepRecent: 10, SummaryChars: 6000, ChunkChars: 18000, MergeTimeout: 5 * time.Minute,
	}
}

func (o Options) validate() error {
	var fault string
	switch {
	case o.SummaryChars < 1:
		fault = "the summary needs at least one character"
	case o.KeepFirst < 0 || o.KeepRecent < 0:
		fault = "the number of turns to keep is negative"
	case o.ChunkChars < 0 || o.Window < 0 || o.MergeTimeout < 0:
		fault = "the chunk size, the window or the timeout is negative"
	case o.Window > 0 && (o.At <= 0 || o.At > 1):
		fault = "the share of the window at which to compact must be above 0 and at most 1"
	case o.Form < AsGiven || o.Form > Anthropic:
		fault = "unknown form of messages"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrOptions, fault)
}
