package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/workstate"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/store"
)

// Contract returns the checkout's contract file.
func (w *Workspace) Contract() workstate.Contract {
	return workstate.ContractAt(w.Project.Root, w.Config.Compact.Contract)
}

// ModelFor returns the model that may be sent the session read from path, or nil.
func (w *Workspace) ModelFor(path string, session compact.Session) (chat.Model, error) {
	places := []string{path}
	for _, m := range session.Messages {
		for i := range m.Rows {
			if dir := m.Rows[i].Dir; dir != "" && !slices.Contains(places, dir) {
				places = append(places, dir)
			}
		}
	}
	engine, err := w.Engine(places...)
	if engine == nil || err != nil {
		return nil, err
	}
	return engine, nil
}

// Compact compacts a session into the project's store, with the project's pins
// and the checkout's contract. A session with nothing to compact does not bring
// a store into being.
func (w *Workspace) Compact(ctx context.Context, session compact.Session, opts compact.Options, open store.Options) (compact.Result, error) {
	var unreadable error
	opts.Contract, unreadable = w.Contract().Read()
	result, err := w.compact(ctx, session, opts, open)
	if unreadable != nil {
		result.Warnings = append(result.Warnings, unreadable)
	}
	return result, err
}

func (w *Workspace) compact(ctx context.Context, session compact.Session, opts compact.Options, open store.Options) (compact.Result, error) {
	open.Mode = store.Existing
	p, err := w.Open(ctx, open)
	if errors.Is(err, store.ErrNoProject) {
		if due, err := session.Due(ctx, compact.State{}, opts); err != nil || !due {
			return session.Compact(ctx, compact.State{}, opts)
		}
		open.Mode = store.Create
		p, err = w.Open(ctx, open)
	}
	if err != nil {
		return compact.Result{}, err
	}
	result, err := p.Compact(ctx, session, opts)
	return result, errors.Join(err, p.Store.Close())
}
