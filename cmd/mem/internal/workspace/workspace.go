// Package workspace works out which project and which settings a request is
// about, so that commands, hooks and the MCP server all agree.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/store"
)

// Request is what the caller was told. Every field is optional.
type Request struct {
	// Dir is the working folder.
	Dir string
	// Project and Config are the values of the flags.
	Project, Config string
}

// Flags returns the flags that make the same request of a mem in any folder.
func (r Request) Flags() (flags []string, err error) {
	if r.Project != "" {
		flags = append(flags, "--project", r.Project)
	}
	if r.Config != "" {
		r.Config, err = filepath.Abs(r.Config)
		flags = append(flags, "--config", r.Config)
	}
	return flags, err
}

// Workspace is a project, and the settings that apply to it.
type Workspace struct {
	// Home is the folder that holds the stores.
	Home string
	// Project has the store's name, and the checkout that Dir is in.
	Project project.Project
	// Named says that the user named the project, so the checkout may be another's.
	Named  bool
	Config config.Config

	// here is the working folder's own project, whatever was named.
	here project.Project
	// configFlag is the request's, which holds for other projects too.
	configFlag string
}

// Find resolves a request. It writes nothing.
func Find(req Request) (*Workspace, error) {
	home, err := config.Home()
	if err != nil {
		return nil, err
	}
	w := &Workspace{Home: home, Named: req.Project != "", configFlag: req.Config}
	if w.Project, err = project.Lookup(home, cmp.Or(req.Dir, ".")); err != nil {
		return nil, err
	}
	if w.here = w.Project; w.Named {
		if err := log.CheckName(req.Project); err != nil {
			return nil, fmt.Errorf("project name %w", err)
		}
		w.Project.Name = req.Project
	}
	if w.Config, err = config.Load(req.Config, w.Project.Root); err != nil {
		return nil, err
	}
	return w, nil
}

// Claim records the working folder's project, so that it keeps its name and is
// known again after a move. It does nothing for a project that was named.
func (w *Workspace) Claim() error {
	if w.Named {
		return nil
	}
	claimed, err := project.Identify(w.Home, w.Project.Root)
	if err == nil {
		w.Project, w.here = claimed, claimed
	}
	return err
}

// Checkout returns where the project is worked on. For one that was named, that
// is the folder which has that name, or failing that the working folder.
func (w *Workspace) Checkout() (project.Project, error) {
	if w.here.Name == w.Project.Name {
		return w.here, nil
	}
	known, err := project.List(w.Home)
	if i := slices.IndexFunc(known, func(p project.Project) bool { return p.Name == w.Project.Name }); i >= 0 {
		return known[i], nil
	}
	return w.here, err
}

// Open opens the project's store, and gives it the settings' queries but no
// model. The caller closes the store.
func (w *Workspace) Open(ctx context.Context, options store.Options) (*levels.Project, error) {
	if options.Mode == store.Create {
		if err := w.Claim(); err != nil {
			return nil, err
		}
	}
	st, err := store.Open(ctx, w.Home, w.Project.Name, options)
	if err != nil {
		return nil, w.Explain(err)
	}
	return &levels.Project{
		Store:      st,
		Queries:    w.Config.StandingQueries(),
		Synthesis:  levels.Synthesis(w.Config.Synthesis),
		ChunkChars: w.Config.ChunkChars,
	}, nil
}

// CacheDir returns the folder for files made from the project's text, which erasure deletes.
func (w *Workspace) CacheDir() string { return store.CacheDir(w.Home, w.Project.Name) }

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
