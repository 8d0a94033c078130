package app

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/discover"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// Estimate is what an update of one project would spend.
type Estimate struct {
	Project string `json:"project"`
	// Model is empty if the project would use none.
	Model string `json:"model"`
	// RunCap is in tokens, and zero if there is none.
	RunCap int `json:"run_cap"`
	levels.Estimate
}

// Estimate reckons what some work would spend. It contacts nothing, and stores nothing.
func (w *Workspace) Estimate(ctx context.Context, options levels.EstimateOptions) (_ Estimate, err error) {
	view, mode := *w, store.Existing
	if !w.Stored() && (len(options.Paths) > 0 || options.Repo != "") {
		// An empty store stands in for the one that the update would make.
		if view.Home, err = os.MkdirTemp("", "mem-estimate-"); err != nil {
			return Estimate{}, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(view.Home)) }()
		view.Named, mode = true, store.Create
	}
	return Get(ctx, &view, mode, func(p *levels.Project) (Estimate, error) {
		estimate := Estimate{Project: w.Project.Name}
		places, placesErr := w.places(p)
		e, err := w.allowedModel(append(places, options.Paths...)...)
		if err := errors.Join(placesErr, err); err != nil {
			return estimate, err
		} else if e != nil {
			p.Model, estimate.Model, estimate.RunCap = e.gated(offline(e.settings.Window)), e.Name, e.Caps.Run
		}
		estimate.Estimate, err = p.Estimate(ctx, options)
		return estimate, err
	})
}

// EstimateAll is like Estimate, for an update of each project that has transcripts.
func (w *Workspace) EstimateAll(ctx context.Context, options levels.EstimateOptions, commits bool) ([]Estimate, error) {
	survey, projects, err := w.survey(ctx, discover.Finder.Survey)
	if err != nil {
		return nil, err
	}
	paths := map[string][]string{}
	for _, p := range projects {
		paths[p.Root] = survey.ByProject[p.Name].Paths()
	}
	unread := map[string][]string{}
	for folder, transcripts := range survey.Unread {
		unread[folder] = transcripts.Paths()
	}
	for _, stray := range survey.Strays {
		if stray.Dir != "" {
			unread[stray.Dir] = stray.Paths
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(unread)) {
		p, err := project.Lookup(w.Home, folder)
		if err != nil {
			p = project.Project{Name: filepath.Base(folder), Root: folder}
		}
		projects, paths[p.Root] = append(projects, p), unread[folder]
	}

	estimates := []Estimate{}
	for _, p := range projects {
		if options.Paths = paths[p.Root]; len(options.Paths) == 0 {
			continue
		}
		if commits {
			options.Repo = repoOf(p)
		}
		other, err := w.Of(p)
		if err != nil {
			return nil, err
		}
		switch estimate, err := other.Estimate(ctx, options); {
		case err == nil:
			estimates = append(estimates, estimate)
		case !errors.Is(err, levels.ErrNothingUsable):
			return nil, err
		}
	}
	return estimates, nil
}
