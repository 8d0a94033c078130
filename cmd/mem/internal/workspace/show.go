package workspace

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Show is [levels.Project.Show], except that a project with no store yet still
// has the global pins to show.
func (w *Workspace) Show(ctx context.Context, queryID string, options store.Options) (levels.View, error) {
	p, err := w.Open(ctx, options)
	if errors.Is(err, store.ErrNoProject) && queryID == "" {
		if pins, pinsErr := levels.GlobalPins(w.Home); pinsErr != nil || len(pins) > 0 {
			return levels.View{Level: memory.L2, Parents: []memory.SHA{}, Entries: []levels.EntryView{}, Pins: pins}, pinsErr
		}
	}
	if err != nil {
		return levels.View{}, err
	}
	view, err := p.Show(queryID)
	return view, errors.Join(w.Explain(err), p.Store.Close())
}
