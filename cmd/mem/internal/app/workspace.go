// Package app is what the commands, the hooks and the MCP server share. It finds
// the project and the settings that a request is about, and has the one way to
// open that project, [Workspace.Do], and the one update, [Workspace.Update].
// It prints nothing.
package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/git"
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

	// Wait is how long to wait for another mem. Zero is two minutes.
	Wait time.Duration
	// Notify is given warnings, and Progress is told of long work.
	Notify   func(message string)
	Progress func(levels.Progress)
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
	here    project.Project
	request Request
}

// Find resolves a request. It writes nothing.
func Find(req Request) (*Workspace, error) {
	home, err := config.Home()
	if err != nil {
		return nil, err
	}
	w := &Workspace{Home: home, Named: req.Project != "", request: req}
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

// Flags returns the flags that lead a mem in the same folder to this workspace.
func (w *Workspace) Flags() ([]string, error) { return w.request.Flags() }

// Register records the working folder's project, so that it keeps its name and is
// known again after a move. It does nothing for a project that was named.
func (w *Workspace) Register() error {
	if w.Named {
		return nil
	}
	registered, err := project.Identify(w.Home, w.Project.Root)
	if err == nil {
		w.Project, w.here = registered, registered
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

// CacheDir returns the folder for files made from the project's text, which erasure deletes.
func (w *Workspace) CacheDir() string { return store.CacheDir(w.Home, w.Project.Name) }

// Of returns the workspace of another project in the register, with the same
// user's settings file. If its folder is gone, the repository has none to add.
func (w *Workspace) Of(p project.Project) (*Workspace, error) {
	root := p.Root
	if p.Gone() {
		root = ""
	}
	settings, err := config.Load(w.request.Config, root)
	return &Workspace{Home: w.Home, Project: p, Named: true, Config: settings, here: p, request: w.request}, err
}

// Global returns the workspace of the pins that hold for every project.
func (w *Workspace) Global() *Workspace {
	return &Workspace{Home: w.Home, Project: project.Project{Name: store.Global}, Named: true, request: w.request}
}

// Stored reports whether anything was ever stored for the project.
func (w *Workspace) Stored() bool {
	names, _ := store.Projects(w.Home) // Opening the store reports a home that cannot be read.
	return slices.Contains(names, w.Project.Name)
}

// Dir returns the working folder, without symbolic links.
func (w *Workspace) Dir() string {
	dir, _ := filepath.Abs(w.request.Dir) // Find has found it.
	return project.Physical(dir)
}

// Branch returns the branch that the working folder has checked out, or "".
func (w *Workspace) Branch() string {
	if checkout, ok := git.At(w.Project.Root); ok {
		return checkout.Branch()
	}
	return ""
}

func (w *Workspace) notify(format string, args ...any) {
	if w.request.Notify != nil {
		w.request.Notify(fmt.Sprintf(format, args...))
	}
}
