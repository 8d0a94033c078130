package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// Search searches the project, by meaning too if that is set up.
func (w *Workspace) Search(ctx context.Context, query string, options levels.SearchOptions) ([]levels.Match, error) {
	return Get(ctx, w, w.searchMode(), func(p *levels.Project) ([]levels.Match, error) {
		if err := w.useEmbeddings(p); err != nil {
			return nil, err
		}
		return p.Search(query, options)
	})
}

// Ask answers a question, with the model and by meaning if those are set up.
func (w *Workspace) Ask(ctx context.Context, question string, options levels.AskOptions) (levels.Answer, error) {
	return Get(ctx, w, store.Existing, func(p *levels.Project) (levels.Answer, error) {
		if err := errors.Join(w.UseModel(p), w.useEmbeddings(p)); err != nil {
			return levels.Answer{}, err
		}
		return p.Ask(ctx, question, options)
	})
}

// SearchAll returns the best matches of every stored project. One that cannot be
// searched is warned of, and does not stop the others.
func (w *Workspace) SearchAll(ctx context.Context, query string, options levels.SearchOptions) ([]levels.Match, error) {
	names, storedErr := store.Projects(w.Home)
	known, listErr := project.List(w.Home)
	if err := errors.Join(storedErr, listErr); err != nil {
		return nil, err
	}
	all, named := []levels.Match{}, lists.By(known, func(p project.Project) string { return p.Name })
	for _, name := range names {
		p := named[name]
		p.Name = name // a store need not be in the register
		matches, err := w.searchOther(ctx, p, query, options)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil && !errors.Is(err, store.ErrNotFound) { // The filter's session is of one project at most.
			w.notify("%s: not searched: %v", name, err)
		}
		for _, m := range matches {
			// A global pin is found in every project.
			if !m.Pinned || !slices.ContainsFunc(all, func(other levels.Match) bool { return other.Pinned && other.ID == m.ID }) {
				m.Project = name
				all = append(all, m)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b levels.Match) int { return cmp.Compare(b.Score, a.Score) })
	return all[:min(len(all), options.Limit)], nil
}

func (w *Workspace) searchOther(ctx context.Context, p project.Project, query string, options levels.SearchOptions) ([]levels.Match, error) {
	other, err := w.Of(p)
	if err != nil {
		return nil, err
	}
	other.request.Notify = func(message string) { w.notify("%s: %s", p.Name, message) }
	return other.Search(ctx, query, options)
}
