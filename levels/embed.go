package levels

import (
	"context"
	"fmt"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/store"
)

// Embed gives vectors to the entries that stand, and to those parts of the rows
// that are worth it. Only what is new costs time, and after an error the next
// call carries on. It does nothing if the project has no embedder.
func (p *Project) Embed(ctx context.Context) error {
	if p.Embedder == nil {
		return nil
	}
	entries, _, err := p.searchable()
	if err != nil {
		return err
	}
	texts := lists.Map(entries, func(e heldEntry) string { return e.Text })
	if err := p.Store.Embed(ctx, p.Embedder, texts, func(done, total int) { p.report("embed", done, total) }); err != nil {
		return fmt.Errorf("embed: %w", err)
	}
	return nil
}

// lookUp begins a search, by meaning too if the project has an embedder.
func (p *Project) lookUp(ctx context.Context, query string, filter store.RowFilter) (*store.Search, error) {
	search, err := p.Store.Search(query, filter)
	if err == nil && p.Embedder != nil {
		search.AddMeaning(ctx, p.Embedder)
	}
	return search, err
}
