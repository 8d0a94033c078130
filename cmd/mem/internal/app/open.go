package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// peekWait is the longest wait for a store that is opened with [store.Peek].
const peekWait = 500 * time.Millisecond

// Do opens the project for the length of do, with the settings' queries and no model.
// If the index turns out to be damaged, it is rebuilt and do runs again, except with [store.Peek].
func (w *Workspace) Do(ctx context.Context, mode store.Mode, do func(*levels.Project) error) error {
	if mode == store.Create {
		// A store that cannot be written can still be read, and says so itself if more is asked.
		if err := w.Register(); err != nil && (!disk.Refused(err) || !w.Stored()) {
			return err
		}
	}
	return w.healing(ctx, mode, func() error { return w.open(ctx, mode, do) })
}

// erase is [store.Erase], which needs the store to itself and so cannot run within [Workspace.Do].
func (w *Workspace) erase(ctx context.Context, selection store.Selection) (erasure store.Erasure, err error) {
	err = w.healing(ctx, store.Existing, func() (err error) {
		erasure, err = store.Erase(ctx, w.Home, w.Project.Name, selection, w.StoreOptions(store.Existing))
		return err
	})
	return erasure, err
}

// healing calls use, and again after a rebuild if it meets damage in the middle of the
// index, which shows only in use. With [store.Peek] there is no time for that, so the
// damage is recorded, and the next call in another mode rebuilds the index first.
func (w *Workspace) healing(ctx context.Context, mode store.Mode, use func() error) error {
	if _, err := os.Stat(w.damageFile()); err != nil || mode == store.Peek || !w.Stored() {
		if err := use(); !store.IndexDamaged(err) {
			return w.Explain(err)
		} else if mode == store.Peek {
			return errors.Join(err, disk.WriteFile(w.damageFile(), nil))
		}
	}
	w.notify("the index is damaged; making it again from the log")
	if err := w.Rebuild(ctx); err != nil {
		return err
	}
	return w.Explain(use())
}

// Get is [Workspace.Do] for a function with a result.
func Get[T any](ctx context.Context, w *Workspace, mode store.Mode, get func(*levels.Project) (T, error)) (result T, err error) {
	err = w.Do(ctx, mode, func(p *levels.Project) (err error) {
		result, err = get(p)
		return err
	})
	return result, err
}

func (w *Workspace) open(ctx context.Context, mode store.Mode, do func(*levels.Project) error) (err error) {
	st, err := store.Open(ctx, w.Home, w.Project.Name, w.StoreOptions(mode))
	if err != nil {
		return err
	}
	// A server outlives a panic, and must not keep the store from `forget` afterwards.
	defer func() { err = errors.Join(err, st.Close()) }()
	return do(&levels.Project{
		Store: st, Queries: w.Config.StandingQueries(), Synthesis: w.Config.Synthesis,
		ChunkChars: w.Config.ChunkChars, Progress: w.request.Progress, Shared: w.shared,
	})
}

// StoreOptions returns the request's options, for the functions of the store that open it themselves.
func (w *Workspace) StoreOptions(mode store.Mode) store.Options {
	options := store.Options{Mode: mode, Wait: w.request.Wait, Notify: w.request.Notify}
	if mode == store.Peek {
		options.Wait = min(cmp.Or(options.Wait, peekWait), peekWait)
	}
	return options
}

// damageFile exists while the index is known to be damaged.
func (w *Workspace) damageFile() string { return filepath.Join(w.CacheDir(), "index-damaged") }

// Rebuild makes the index again from the log.
func (w *Workspace) Rebuild(ctx context.Context) error {
	if err := store.Rebuild(ctx, w.Home, w.Project.Name, w.StoreOptions(store.Existing)); err != nil {
		return w.Explain(err)
	}
	return disk.Remove(w.damageFile())
}

// Explain adds the way out to an error that says that the project is empty.
func (w *Workspace) Explain(err error) error {
	if !errors.Is(err, store.ErrNoProject) && !errors.Is(err, levels.ErrNoMemory) {
		return err
	}
	if w.Named {
		return fmt.Errorf("%w; run `mem update --project %s`", err, w.Project.Name)
	}
	return fmt.Errorf("%w; run `mem update`", err)
}

// Pins is [levels.Project.Pins], except that a project that will not open still
// has the global pins. It is no error that nothing is stored.
func (w *Workspace) Pins(ctx context.Context, mode store.Mode) ([]levels.Pin, error) {
	pins, err := Get(ctx, w, mode, (*levels.Project).Pins)
	if err == nil {
		return pins, nil
	}
	err = errs.Except(err, store.ErrNoProject)
	if w.Project.Name == store.Global {
		return []levels.Pin{}, err
	}
	pins, globalErr := w.Global().Pins(ctx, store.Existing)
	return pins, cmp.Or(err, globalErr)
}

// Show is [levels.Project.Show], except that a project with no store yet still
// has the global pins to show.
func (w *Workspace) Show(ctx context.Context, queryID string) (levels.View, error) {
	view, err := Get(ctx, w, store.Existing, func(p *levels.Project) (levels.View, error) { return p.Show(queryID) })
	if errors.Is(err, store.ErrNoProject) && queryID == "" {
		if pins, err := w.Global().Pins(ctx, store.Existing); err != nil || len(pins) > 0 {
			return levels.View{Level: memory.L2, Parents: []memory.SHA{}, Entries: []levels.EntryView{}, Pins: pins}, err
		}
	}
	return view, err
}
