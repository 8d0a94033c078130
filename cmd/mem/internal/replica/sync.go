package replica

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// lockWait is how long a sync waits for another of the same project.
const lockWait = 2 * time.Minute

// Project is this machine's side of a sync.
type Project struct {
	Home     string
	Identity Identity
	// Open opens the project, which it makes if need be, for the length of do.
	Open func(do func(*levels.Project) error) error
	// Erase is [store.Erase], and is called while the project is not open.
	Erase func(context.Context, store.Selection) (store.Erasure, error)
	// Announce, if set, is called before the first sync with the folder that has it set.
	Announce func()
}

// Report is what a sync did.
type Report struct {
	Project  string `json:"project"`
	Received Counts `json:"received"`
	Sent     Counts `json:"sent"`
	// Erased counts the rows and corrections that this machine lost to another's `forget`.
	Erased int `json:"erased"`
	// Deleted counts the files that were taken out of the folder for holding what is forgotten.
	Deleted int       `json:"deleted"`
	Skipped []Skipped `json:"skipped"`
}

// Counts are numbers of items.
type Counts struct {
	Rows        int `json:"rows"`
	Corrections int `json:"corrections"`
	// Forgotten counts the rows, texts and sessions that are never to be stored again.
	Forgotten int `json:"forgotten"`
}

// syncRun is one sync of one project.
type syncRun struct {
	*Folder
	project   Project
	inventory *inventory
	report    Report

	// shelves are the project's, and files all that is on them, oldest first.
	shelves []string
	files   []file
	// unusable says why some of the files were passed over.
	unusable map[string]error

	// held are the items that the store has, and barred those that must be nowhere.
	held, barred items
	// incoming are the corrections that the store lacks.
	incoming []correction
}

// Sync brings a project and the folder up to date with each other, and makes the
// memories again. If neither has anything of it, the error is [store.ErrNoProject].
func (f *Folder) Sync(ctx context.Context, project Project) (Report, error) {
	name := project.Identity.Name
	x := &syncRun{Folder: f, project: project, report: Report{Project: name, Skipped: []Skipped{}}, unusable: map[string]error{}}
	if !store.Exists(project.Home, name) && !slices.ContainsFunc(slices.Collect(maps.Values(f.shelves)), project.Identity.Is) {
		return x.report, fmt.Errorf("%s: %w", name, store.ErrNoProject)
	}
	waiting, cancel := context.WithTimeoutCause(ctx, lockWait, fmt.Errorf("%w: waited %v for another sync", store.ErrBusy, lockWait))
	defer cancel()
	lock, err := disk.AwaitLock(waiting, filepath.Join(project.Home, "locks", name, "_sync.lock"), disk.Exclusive)
	if err != nil {
		return x.report, err
	}
	defer lock.Unlock()

	x.inventory = loadInventory(project.Home, name, f)
	if project.Announce != nil && !x.inventory.Announced {
		project.Announce()
		x.inventory.Announced = true
	}
	// This comes before anything is sent, so that `forget` knows of the folder.
	if err := x.inventory.save(); err != nil {
		return x.report, err
	}
	err = x.run(ctx)
	return x.report, errors.Join(err, x.inventory.save())
}

func (x *syncRun) run(ctx context.Context) error {
	if err := x.listFiles(); err != nil {
		return err
	}
	// What is forgotten comes first, so that nothing of it is taken or sent.
	var selection store.Selection
	err := x.project.Open(func(p *levels.Project) (err error) {
		selection, err = x.readForgotten(p.Store)
		return err
	})
	var erasure store.Erasure
	if err == nil && x.report.Received.Forgotten+len(selection.Rows)+len(selection.Corrections) > 0 {
		erasure, err = x.project.Erase(ctx, selection)
		x.report.Erased = len(erasure.Rows) + len(erasure.Corrections)
	}
	if err != nil {
		return err
	}
	return x.project.Open(func(p *levels.Project) error {
		if err := begin(ctx, p); err != nil {
			return err
		}
		own, rows, err := x.receive(ctx, p)
		if err != nil {
			return err
		}
		// A folder that is full or cannot be written must not keep the memory from what has come.
		return errors.Join(x.send(ctx, p.Store, own, rows), remake(ctx, p, erasure.Since))
	})
}

// begin marks a project as synced. Its rows have never left the machine, and
// may be from a release that knew fewer secrets, so they are redacted again first.
func begin(ctx context.Context, p *levels.Project) error {
	if synced, err := p.Store.Synced(); synced || err != nil {
		return err
	}
	if err := p.RedactAgain(ctx); err != nil {
		return err
	}
	return p.Store.MarkSynced(ctx)
}

// listFiles lists the project's files.
func (x *syncRun) listFiles() error {
	x.shelves = []string{x.inventory.Shelf}
	for shelf, id := range x.Folder.shelves {
		if x.project.Identity.Is(id) {
			x.shelves = append(x.shelves, shelf)
		}
	}
	// A shelf that was once the project's stays so, or what is forgotten could stay on it.
	for name := range x.inventory.Files {
		x.shelves = append(x.shelves, filepath.Dir(name))
	}
	x.shelves = lists.Sorted(x.shelves)
	for _, shelf := range x.shelves {
		files, foreign, err := x.list(shelf)
		if err != nil {
			return err
		}
		x.files, x.report.Skipped = append(x.files, files...), append(x.report.Skipped, foreign...)
	}
	slices.SortStableFunc(x.files, func(a, b file) int { return cmp.Compare(a.written, b.written) })
	return nil
}

// remake brings the memories to what every machine with these rows has. Beside a model's
// work they would differ anyway, and making them whole would have it pay for a synthesis.
func remake(ctx context.Context, p *levels.Project, since time.Time) error {
	if p.Store.Project() == store.Global {
		return nil
	}
	_, err := p.Update(ctx, levels.UpdateOptions{Since: since, Whole: !p.KeepModelWork})
	return err
}
