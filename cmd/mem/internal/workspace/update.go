package workspace

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/discover"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// patience is how long [Workspace.Update] waits for another mem. What it leaves
// undone, the next session's does.
const patience = 30 * time.Second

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
	p, err := w.Open(ctx, store.Options{Mode: store.Create, Wait: patience})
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

// Work is a project, and the transcripts that the hosts have of it.
type Work struct {
	Project project.Project
	Paths   []string
}

// AllWork finds every project that has transcripts, and enters the new ones in the register.
func (w *Workspace) AllWork(ctx context.Context) ([]Work, discover.Survey, error) {
	finder, err := w.Finder()
	if err != nil {
		return nil, discover.Survey{}, err
	}
	survey, err := finder.Adopt(ctx)
	if err != nil {
		return nil, survey, err
	}
	projects, err := project.List(w.Home)
	var all []Work
	for _, p := range projects {
		if transcripts := survey.ByProject[p.Name]; len(transcripts) > 0 {
			all = append(all, Work{p, transcripts.Paths()})
		}
	}
	return all, survey, err
}

// UpdateAll is [Workspace.Update] for every project. One's failure does not stop the others.
func (w *Workspace) UpdateAll(ctx context.Context, options UpdateOptions) error {
	all, _, failures := w.AllWork(ctx)
	for _, work := range all {
		other, err := w.Of(work.Project)
		if err == nil {
			err = other.Update(ctx, work.Paths, options)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", work.Project.Name, err))
		}
	}
	return failures
}
