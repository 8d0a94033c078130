package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/discover"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/host"
)

// Finder returns what looks for the user's transcripts. It passes over those
// made in the folders where the hooks are off, and those of a model's command.
func (w *Workspace) Finder() (discover.Finder, error) {
	user, err := host.CurrentUser()
	if err != nil {
		return discover.Finder{}, fmt.Errorf("find the agents' folders: %w", err)
	}
	off, own := w.Config.Hooks.Off(), commandDir(w.Home)
	physical := project.Physical(own)
	skip := func(dir string) bool { return dir == own || dir == physical || off(dir) }
	return discover.Finder{Home: w.Home, User: user, Skip: skip}, nil
}

// Transcripts finds the project's transcripts where the hosts keep them.
func (w *Workspace) Transcripts(ctx context.Context) (discover.Result, error) {
	finder, err := w.Finder()
	if err != nil {
		return discover.Result{}, err
	}
	checkout, err := w.Checkout()
	if err != nil {
		return discover.Result{}, err
	}
	// To ask for a folder's transcripts is to want them read.
	if finder.Skip(checkout.Root) {
		finder.Skip = nil
	}
	result, err := finder.Of(ctx, checkout)
	result.Strays = slices.DeleteFunc(result.Strays, func(s discover.Stray) bool { return !project.Resembles(s.Dir, checkout.Root) })
	return result, err
}
