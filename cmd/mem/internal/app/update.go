package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/discover"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// Cause is what started an update. Unless the user did, paths with nothing in
// them are no error, and a memory that a model made is never replaced without one.
type Cause int

// The causes of an update.
const (
	ByUser    Cause = iota // uses the configured model
	ByHook                 // uses it only if model.background allows
	ByInstall              // never uses it
)

// UpdateOptions are the choices in [Workspace.Update].
type UpdateOptions struct {
	// Since passes over the unread rows that are older, for good.
	Since time.Time
	Cause Cause
	// Git also reads the checkout's commit messages.
	Git bool
	// BeforeExtract, if set, is called when the rows are stored and the model is chosen.
	BeforeExtract func(*levels.Project, levels.Ingested) error
}

// Update reads the paths, of which there may be none, and brings the memories up to date.
func (w *Workspace) Update(ctx context.Context, paths []string, options UpdateOptions) (levels.Updated, error) {
	repo, err := w.prepareIngest(ctx, paths, options)
	if errors.Is(err, levels.ErrNothingUsable) && options.Cause != ByUser {
		return levels.Updated{}, nil
	} else if err != nil {
		return levels.Updated{}, err
	}
	updated, err := Get(ctx, w, store.Create, func(p *levels.Project) (levels.Updated, error) {
		afterIngest := func(in levels.Ingested, err error) error {
			if options.Cause == ByUser {
				w.warnSkipped(in)
			} else if errors.Is(err, levels.ErrNothingUsable) {
				err = nil
			}
			if err == nil {
				err = w.chooseModel(p, options.Cause)
			}
			if err != nil || options.BeforeExtract == nil {
				return err
			}
			return options.BeforeExtract(p, in)
		}
		updated, err := p.Update(ctx, levels.UpdateOptions{Paths: paths, Repo: repo, Since: options.Since, AfterIngest: afterIngest,
			Background: options.Cause == ByHook})
		for _, run := range updated.Extractions {
			w.WarnDropped(run.QueryID, run.Dropped)
		}
		w.WarnDropped("synthesis", updated.Dropped)
		return updated, err
	})
	if err == nil && options.Cause == ByUser { // Otherwise a hook's process does it, once no update is waiting.
		err = w.tryEmbedding(ctx)
	}
	return updated, err
}

// Ingest is the first step of an update that the user asked for.
func (w *Workspace) Ingest(ctx context.Context, paths []string, commits bool) (levels.Ingested, error) {
	repo, err := w.prepareIngest(ctx, paths, UpdateOptions{Git: commits})
	if err != nil {
		return levels.Ingested{}, err
	}
	in, err := Get(ctx, w, store.Create, func(p *levels.Project) (levels.Ingested, error) { return p.IngestCommits(ctx, repo, paths...) })
	if w.warnSkipped(in); err == nil {
		err = w.tryEmbedding(ctx)
	}
	return in, err
}

// repoOf returns the top of a project's repository, or "" if it has no commits to read.
func repoOf(p project.Project) string {
	if checkout, inGit := git.At(p.Root); inGit && checkout.Head() != "" {
		return checkout.Root
	}
	return ""
}

// prepareIngest returns the repository whose commits are to be read, if any. It
// fails if the project is new and there is nothing to store in it.
func (w *Workspace) prepareIngest(ctx context.Context, paths []string, options UpdateOptions) (repo string, err error) {
	if options.Git {
		checkout, err := w.Checkout()
		return checkout.Root, err
	} else if w.Stored() {
		return "", nil
	}
	in, err := levels.Probe(ctx, paths...)
	if options.Cause == ByUser {
		w.warnSkipped(in)
	}
	return "", err
}

func (w *Workspace) chooseModel(p *levels.Project, cause Cause) error {
	if cause == ByInstall {
		p.KeepModelWork = w.Config.Model != nil
		return nil
	}
	err := w.UseModel(p)
	if cause == ByHook && p.Model != nil && !w.Config.Model.Background {
		p.Model, p.KeepModelWork = nil, true
	}
	return err
}

func (w *Workspace) warnSkipped(in levels.Ingested) {
	const named = 20
	for _, problem := range in.Problems[:min(len(in.Problems), named)] {
		w.notify("skipped %s", problem)
	}
	if more := len(in.Problems) - named; more > 0 {
		w.notify("and %d more; `mem ingest --json` names them all", more)
	}
}

// WarnDropped warns of the entries that a step refused, if there are any.
func (w *Workspace) WarnDropped(step string, entries int) {
	if entries > 0 {
		w.notify("%s: dropped %s that the evidence did not bear out", step, text.Count(entries, "entry"))
	}
}

// ProjectUpdate is one project's part in [Workspace.UpdateAll].
type ProjectUpdate struct {
	Project string `json:"project"`
	Folder  string `json:"folder"`
	// Gone says that the folder no longer exists.
	Gone    bool   `json:"gone"`
	Files   int    `json:"files"`
	Rows    int    `json:"rows"`
	Entries int    `json:"entries"`
	Error   string `json:"error,omitempty"`
}

// UpdateAll updates every project that has transcripts, and enters the new ones
// in the register. One's failure does not stop the others.
func (w *Workspace) UpdateAll(ctx context.Context, options UpdateOptions) (all []ProjectUpdate, failures error) {
	survey, projects, err := w.survey(ctx, discover.Finder.Adopt)
	if err != nil {
		return nil, err
	}
	for _, stray := range survey.Strays {
		w.notify("not read: %s that name no known folder; `mem projects` lists them", text.Count(len(stray.Paths), "transcript"))
	}
	for _, p := range projects {
		paths := survey.ByProject[p.Name].Paths()
		if len(paths) == 0 || ctx.Err() != nil {
			continue
		}
		var updated levels.Updated
		other, err := w.Of(p)
		if err == nil {
			options := options
			options.Git = options.Git && repoOf(p) != ""
			updated, err = other.Update(ctx, paths, options)
		}
		outcome := ProjectUpdate{Project: p.Name, Folder: p.Root, Gone: p.Gone(),
			Files: updated.Ingested.Files, Rows: updated.Ingested.Rows, Entries: len(updated.Memory.Entries)}
		// A session that was opened and closed again is no failure.
		if err != nil && !errors.Is(err, levels.ErrNothingUsable) {
			outcome.Error, failures = err.Error(), errors.Join(failures, fmt.Errorf("%s: %w", p.Name, err))
		}
		all = append(all, outcome)
	}
	if all == nil && ctx.Err() == nil {
		return nil, fmt.Errorf("found no transcripts. Looked in:\n  %s", strings.Join(survey.Looked, "\n  "))
	}
	return all, errors.Join(failures, ctx.Err())
}
