package compact

import (
	"errors"
	"fmt"
)

var (
	// ErrOptions marks a value in [Options] that makes no sense.
	ErrOptions = errors.New("bad compaction setting")
	// ErrCannotFit says that what must be kept is larger than the room for it.
	// It is an error when pins overflow the summary, and one of
	// [Result.Warnings] when the kept turns overflow the window.
	ErrCannotFit = errors.New("cannot fit")
	// ErrNotMerged is one of [Result.Warnings] when the model failed to merge.
	// Nothing is lost: the next compaction merges what this one could not.
	ErrNotMerged = errors.New("the summaries are side by side, not merged")
)

// MessageError is a message in neither OpenAI's nor Anthropic's form.
type MessageError struct {
	// Index counts from 0.
	Index int
	Err   error
}

func (e *MessageError) Error() string { return fmt.Sprintf("message %d: %v", e.Index, e.Err) }

// Unwrap returns the cause.
func (e *MessageError) Unwrap() error { return e.Err }

// SummaryError says that an epoch could not be summarised, and so nothing was
// compacted. The chunks that did succeed are cached for the next attempt.
type SummaryError struct{ Err error }

func (e *SummaryError) Error() string {
	return fmt.Sprintf("nothing was compacted: %v; see docs/runbook.md#session-compact-failed", e.Err)
}

// Unwrap returns the cause.
func (e *SummaryError) Unwrap() error { return e.Err }
