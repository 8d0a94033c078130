package levels

import (
	"context"
	"fmt"
	"time"

	"github.com/mem-engine/mem/internal/own"
	"github.com/mem-engine/mem/memory"
)

// noteSource stands where a row from a transcript has its file.
const noteSource = "(note)"

// Note stores something that an agent wants remembered, as a row of the role
// [memory.RoleNote], and returns its sha. It can be found at once, and the next
// extraction reads it. The same text noted again is the same row.
func (p *Project) Note(ctx context.Context, text string) (memory.SHA, error) {
	text, err := p.statement(own.Strip(text))
	if err != nil {
		return "", fmt.Errorf("cannot note: %w", err)
	}
	row := memory.Row{Role: memory.RoleNote, Text: text, Origin: noteSource, Time: time.Now().UTC(), Source: noteSource, Line: 1}
	row.SHA = row.Sum()
	return row.SHA, p.storeRows(ctx, []memory.Row{row})
}
