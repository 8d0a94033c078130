package config

import (
	"errors"
	"fmt"
	"time"

	"github.com/mem-engine/mem/levels/compact"
)

// Compact is the [compact] table. A setting for which zero means something is nil when unset.
type Compact struct {
	At              *float64 `toml:"at"`
	KeepFirstTurns  *int     `toml:"keep_first_turns"`
	KeepRecentTurns *int     `toml:"keep_recent_turns"`
	SummaryChars    int      `toml:"summary_chars"`
	ChunkChars      *int     `toml:"chunk_chars"`
	// Prompt is a file, counted from the folder of the settings.
	Prompt       string `toml:"prompt"`
	Slot         *int   `toml:"slot"`
	MergeSeconds int    `toml:"merge_seconds"`
	// Contract is a file, counted from the top of the checkout.
	Contract string `toml:"contract"`
}

func (c Compact) validate() error {
	opts := c.Options()
	faults := []error{
		notNegative("compact.keep_first_turns", opts.KeepFirst),
		notNegative("compact.keep_recent_turns", opts.KeepRecent),
		notNegative("compact.summary_chars", c.SummaryChars),
		notNegative("compact.chunk_chars", opts.ChunkChars),
		notNegative("compact.merge_seconds", c.MergeSeconds),
	}
	if c.Slot != nil {
		faults = append(faults, notNegative("compact.slot", *c.Slot))
	}
	if !(opts.At > 0 && opts.At <= 1) {
		faults = append(faults, fmt.Errorf("compact.at is %v, but must be above 0 and at most 1", opts.At))
	}
	return errors.Join(faults...)
}

// Options returns the default options with these settings laid over them. The
// prompt and the contract are files, and are left for the caller to read.
func (c Compact) Options() compact.Options {
	opts := compact.DefaultOptions()
	override(&opts.At, c.At)
	override(&opts.KeepFirst, c.KeepFirstTurns)
	override(&opts.KeepRecent, c.KeepRecentTurns)
	override(&opts.ChunkChars, c.ChunkChars)
	opts.Slot = c.Slot
	if c.SummaryChars > 0 {
		opts.SummaryChars = c.SummaryChars
	}
	if c.MergeSeconds > 0 {
		opts.MergeTimeout = time.Duration(c.MergeSeconds) * time.Second
	}
	return opts
}

func override[T int | float64](value, setting *T) {
	if setting != nil {
		*value = *setting
	}
}

// CompactPrompt returns the text of the file compact.prompt, or "" if none is set.
func (c *Config) CompactPrompt() (string, error) { return c.readPrompt(c.Compact.Prompt) }
