package engine

import (
	"context"
	"fmt"

	"github.com/mem-engine/mem/cmd/mem/internal/spend"
	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// hugeTokens is far above anything that a person types. A row under it is never
// given up on, however low a cap is set.
const hugeTokens = 250_000

// bounded refuses a row that would take much of a cap by itself. A turn is logged
// only when its last slice is read, so every run could pay for the same first
// slices and then stop.
type bounded struct {
	loop.Client
	caps spend.Caps
}

func (b bounded) Step(ctx context.Context, req loop.Request) (loop.Reply, error) {
	for i := range req.Input.Rows {
		row := &req.Input.Rows[i]
		if len(row.Text) < hugeTokens {
			continue
		}
		size := tokens.Estimate(row.Text)
		for _, limit := range []int{b.caps.Run, b.caps.Day} {
			if limit > 0 && size > max(limit/2, hugeTokens) {
				return loop.Reply{}, hugeRowError{row, size, limit}
			}
		}
	}
	return b.Client.Step(ctx, req)
}

// hugeRowError counts as a bad reply, so that the chunk is set aside like any other that keeps failing.
type hugeRowError struct {
	row         *memory.Row
	size, limit int
}

func (e hugeRowError) Error() string {
	return fmt.Sprintf("the message at %s:%d has about %d tokens, too many to read under a cap of %d; "+
		"raise the cap, or it is set aside after two runs", e.row.Source, e.row.Line, e.size, e.limit)
}

func (hugeRowError) Unwrap() error { return loop.ErrBadReply }
