package levels

import (
	"context"
	"errors"
	"math"

	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/memory"
)

// RedactAgain replaces each row that holds a secret which an earlier release did not
// know. The old row is disowned, and stays in the log until it is forgotten.
func (p *Project) RedactAgain(ctx context.Context) error {
	infos, infosErr := p.Store.Standing(p.Store.RowsBetween(0, math.MaxInt))
	gone, goneErr := p.withdrawn()
	if err := errors.Join(infosErr, goneErr); err != nil {
		return err
	}
	var old []memory.SHA
	var redacted []memory.Row
	for _, c := range divide(infos, embeddedChunkChars) {
		rows, err := p.Store.ReadRows(c)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		for _, row := range rows {
			text := redact.Text(row.Text)
			if text == row.Text {
				continue
			}
			if old = append(old, row.SHA); !gone[row.SHA] {
				row.Text = text
				row.SHA = row.Sum()
				redacted = append(redacted, row)
			}
		}
	}
	if len(old) == 0 {
		return nil
	}
	if _, err := p.storeRows(ctx, redacted); err != nil {
		return err
	}
	return p.Store.Disown(ctx, old)
}
