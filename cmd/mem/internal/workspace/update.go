package workspace

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// UpdateOptions are the choices in [Workspace.Update].
type UpdateOptions struct {
	// Background says that a hook started the update, which may then use the
	// model if model.background allows. Otherwise no model is used.
	Background bool
	Progress   func(levels.Progress)
}

// Update is the update that nobody asked for in so many words. Paths with
// nothing in them are no error, and what a model made is never made worse.
func (w *Workspace) Update(ctx context.Context, paths []string, options UpdateOptions) (err error) {
	if !w.Stored() {
		if _, err := levels.Probe(ctx, paths...); err != nil {
			return ctx.Err()
		}
	}
	p, err := w.Open(ctx, store.Options{Mode: store.Create})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Store.Close()) }()
	p.Progress = options.Progress
	if _, err := p.Ingest(ctx, paths...); err != nil && !errors.Is(err, levels.ErrNothingUsable) {
		return err
	}
	if !options.Background {
		p.KeepModelWork = w.Config.Model != nil
	} else if err := w.UseModelInBackground(p); err != nil {
		return err
	}
	if _, err := p.Extract(ctx, levels.ExtractOptions{}); err != nil {
		return err
	}
	_, err = p.Synthesize(ctx)
	return err
}
