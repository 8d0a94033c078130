package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/cmd/mem/internal/replica"
	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// SyncOptions are the choices in [Workspace.Sync].
type SyncOptions struct {
	// Link's KeyFile, if empty, is that of the settings, or else of the last sync with the folder.
	replica.Link
	// All syncs every project, and not only the workspace's.
	All bool
	// Announce is called, once, if the user has not been told yet what the folder will hold.
	// If it is nil nobody is there to ask for a sync, and the folder must exist.
	Announce func(folder string, encrypted bool)
}

// Synced is the outcome of a sync.
type Synced struct {
	Folder    string `json:"folder"`
	Encrypted bool   `json:"encrypted"`
	// Projects has the global pins last, if there are any.
	Projects []ProjectSync `json:"projects"`
	// Elsewhere names the folder's projects of which no checkout is known here.
	Elsewhere []string `json:"elsewhere"`
	// Skipped has what was passed over outside any project.
	Skipped []replica.Skipped `json:"skipped"`
}

// ProjectSync is one project's part in a sync.
type ProjectSync struct {
	replica.Report
	Error string `json:"error,omitempty"`
}

// Sync brings the project and the global pins up to date with a folder, and the
// folder with them. It uses no model. One project's failure does not stop the others.
func (w *Workspace) Sync(ctx context.Context, options SyncOptions) (synced Synced, failures error) {
	folder, link, err := w.openSyncFolder(options)
	if err != nil {
		return synced, err
	}
	synced = Synced{Folder: link.Folder, Encrypted: link.KeyFile != "", Projects: []ProjectSync{}, Elsewhere: []string{}}
	targets := []syncTarget{{Workspace: w}}
	if options.All {
		targets, synced.Elsewhere, err = w.everyTarget(folder)
	} else {
		targets[0].identity, err = w.identity()
	}
	if err != nil {
		return synced, err
	}
	if w.Project.Name != store.Global {
		targets = append(targets, syncTarget{Workspace: w.Global(), identity: replica.Identity{Name: store.Global}})
	}

	var announce func()
	if options.Announce != nil {
		announce = sync.OnceFunc(func() { options.Announce(link.Folder, synced.Encrypted) })
	}
	for _, target := range targets {
		report, err := target.sync(ctx, folder, announce)
		outcome := ProjectSync{Report: report}
		if errors.Is(err, store.ErrNoProject) {
			continue
		} else if ctx.Err() != nil {
			return synced, ctx.Err()
		} else if err != nil {
			outcome.Error, failures = err.Error(), errors.Join(failures, fmt.Errorf("sync %s: %w", report.Project, err))
		}
		synced.Projects = append(synced.Projects, outcome)
	}
	synced.Skipped = folder.Skipped
	return synced, failures
}

// openSyncFolder opens the folder, and returns it with its full path and that of its key.
func (w *Workspace) openSyncFolder(options SyncOptions) (*replica.Folder, replica.Link, error) {
	link := replica.Link{Folder: fullPath(options.Folder), KeyFile: fullPath(cmp.Or(options.KeyFile, w.Config.Sync.KeyFile))}
	earlier := replica.Links(w.Home)
	at := slices.IndexFunc(earlier, func(l replica.Link) bool { return l.Folder == link.Folder })
	if at >= 0 {
		link.KeyFile = cmp.Or(link.KeyFile, earlier[at].KeyFile)
	}
	switch home := fullPath(w.Home); {
	case project.Within(link.Folder, home) || project.Within(home, link.Folder):
		return nil, link, fmt.Errorf("the sync folder must lie apart from the store, %s, which must never be in a synced folder", home)
	case link.KeyFile != "" && project.Within(link.KeyFile, link.Folder):
		return nil, link, fmt.Errorf("the key %s is in the folder that it is to protect; keep it elsewhere", link.KeyFile)
	}
	var key *replica.Key
	if link.KeyFile != "" {
		var err error
		if key, err = replica.LoadKey(link.KeyFile); err != nil {
			return nil, link, err
		}
	}
	// One that was there before and is not now is a share that is not mounted.
	if options.Announce != nil && at < 0 {
		if err := os.Mkdir(link.Folder, disk.DirMode); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, link, fmt.Errorf("the sync folder: %w", err)
		}
	}
	folder, err := replica.Open(link.Folder, key)
	return folder, link, err
}

// fullPath returns the one spelling of a path, which need not exist. An empty one stays so.
func fullPath(path string) string {
	if path == "" {
		return ""
	}
	absolute, _ := filepath.Abs(config.UnderHome(path)) // it fails only with no working folder, which Find has
	return project.Physical(absolute)
}

// syncTarget is a project to sync, or why it cannot be.
type syncTarget struct {
	*Workspace
	identity replica.Identity
	err      error
}

func (t syncTarget) sync(ctx context.Context, folder *replica.Folder, announce func()) (replica.Report, error) {
	if t.err != nil {
		return replica.Report{Project: t.identity.Name, Skipped: []replica.Skipped{}}, t.err
	}
	return folder.Sync(ctx, replica.Project{
		Home: t.Home, Identity: t.identity, Erase: t.erase, Announce: announce,
		Open: func(do func(*levels.Project) error) error {
			return t.Do(ctx, store.Create, func(p *levels.Project) error {
				p.KeepModelWork = t.Config.Model != nil
				return do(p)
			})
		},
	})
}

// identity returns what other machines know the workspace's project by.
func (w *Workspace) identity() (replica.Identity, error) {
	checkout, err := w.Checkout()
	if checkout.Name != w.Project.Name {
		checkout = project.Project{Name: w.Project.Name}
	}
	return identityOf(checkout), err
}

func identityOf(p project.Project) replica.Identity {
	return replica.Identity{Name: p.Name, Remotes: slices.DeleteFunc(slices.Clone(p.Remotes), filepath.IsAbs), FirstCommit: p.FirstCommit, Twin: p.Twin}
}

// everyTarget returns all projects but those in the excluded folders, and the
// names of those in the folder that need a checkout here to be told from others.
func (w *Workspace) everyTarget(folder *replica.Folder) (targets []syncTarget, elsewhere []string, err error) {
	projects, listErr := project.List(w.Home)
	names, namesErr := store.Projects(w.Home)
	if err := errors.Join(listErr, namesErr); err != nil {
		return nil, nil, err
	}
	add := func(p project.Project) {
		if !slices.ContainsFunc(projects, func(other project.Project) bool { return other.Name == p.Name }) {
			projects = append(projects, p)
		}
	}
	add(w.here)
	for _, name := range names {
		add(project.Project{Name: name})
	}
	elsewhere = []string{}
	for _, id := range folder.Projects() {
		switch {
		case id.Name == store.Global || slices.ContainsFunc(projects, func(p project.Project) bool { return identityOf(p).Is(id) }):
		case id.NameOnly():
			add(project.Project{Name: id.Name})
		default:
			elsewhere = append(elsewhere, id.Name)
		}
	}

	off := w.Config.Hooks.Off()
	for _, p := range projects {
		if slices.ContainsFunc(p.Folders, off) {
			continue
		}
		other, err := w.Of(p)
		other.Named = p.Name != w.here.Name // the working folder's may not be in the register yet
		targets = append(targets, syncTarget{other, identityOf(p), err})
	}
	return targets, elsewhere, nil
}

// SyncInBackground syncs with the folder of the settings, if they have one.
func (w *Workspace) SyncInBackground(ctx context.Context) error {
	if w.Config.Sync.Folder == "" {
		return nil
	}
	_, err := w.Sync(ctx, SyncOptions{Link: replica.Link{Folder: w.Config.Sync.Folder}})
	return err
}

// syncErasure carries what was forgotten to each folder that the project has been synced with. If
// pins went, it also syncs the global pins with their other folders, which the project stays out of.
func (w *Workspace) syncErasure(ctx context.Context, pins bool) (all []Synced, failures error) {
	links := replica.Links(w.Home, w.Project.Name)
	own := len(links)
	if pins {
		links = append(links, slices.DeleteFunc(replica.Links(w.Home, store.Global), func(link replica.Link) bool {
			return slices.ContainsFunc(links, func(l replica.Link) bool { return l.Folder == link.Folder })
		})...)
	}
	for i, link := range links {
		target := w
		if i >= own {
			target = w.Global()
		}
		synced, err := target.Sync(ctx, SyncOptions{Link: link})
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("it is erased here, but not yet in %s; `mem sync` finishes that: %w", link.Folder, err))
		} else {
			all = append(all, synced)
		}
	}
	return all, failures
}
