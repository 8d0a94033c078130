package project

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/userfile"
)

const registerFile = "projects.json"

// unknownCommit stands for a first commit that git did not give in time, so
// that it is not asked for at every start.
const unknownCommit = "unknown"

// register is the list of known projects. It is replaced whole under a lock,
// so readers need none.
type register struct {
	Projects []*record `json:"projects"`

	home    string
	changed bool
}

// record holds what is known of one project. Anchors and Folders are never empty.
type record struct {
	Name        string   `json:"name"`
	Anchors     []anchor `json:"anchors"`
	Folders     []string `json:"folders"`
	Remotes     []string `json:"remotes,omitempty"`
	FirstCommit string   `json:"first_commit,omitempty"`
}

func (reg *register) project(rec *record, root string) Project {
	p := Project{Name: rec.Name, Root: root, Folders: slices.Clone(rec.Folders), Remotes: slices.Clone(rec.Remotes)}
	if rec.FirstCommit != "" && rec.FirstCommit != unknownCommit {
		p.FirstCommit = rec.FirstCommit
		p.Twin = slices.ContainsFunc(reg.Projects, func(other *record) bool { return other != rec && other.FirstCommit == rec.FirstCommit })
	}
	first := rec.Anchors[0]
	earlier := reg.Projects[:slices.Index(reg.Projects, rec)]
	if first.Born != 0 && first.Path == rec.Folders[0] &&
		slices.ContainsFunc(earlier, func(other *record) bool { return slices.Contains(other.Folders, first.Path) }) {
		p.Since = time.Unix(0, first.Born)
	}
	return p
}

func load(home string) (*register, error) {
	path := filepath.Join(home, registerFile)
	data, err := userfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("read the list of projects: %w", err)
	}
	reg := &register{home: home}
	if len(data) == 0 {
		return reg, nil
	}
	if err := json.Unmarshal(data, reg); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); delete it, and each project is found again by its folder's name", path, err)
	}
	reg.Projects = slices.DeleteFunc(reg.Projects, func(rec *record) bool {
		return rec == nil || len(rec.Anchors) == 0 || len(rec.Folders) == 0
	})
	return reg, nil
}

// amend applies change to the register on disk, one process at a time.
func amend(home string, change func(*register)) error {
	path := filepath.Join(home, registerFile)
	lock, err := disk.AwaitLock(context.Background(), path+".lock", disk.Exclusive)
	if err != nil {
		return fmt.Errorf("lock the list of projects: %w", err)
	}
	defer lock.Unlock()
	reg, err := load(home)
	if err != nil {
		return err
	}
	if change(reg); !reg.changed {
		return nil
	}
	return userfile.WriteJSON(path, reg)
}

// enter returns the observed project, which it adds or brings up to date.
func (reg *register) enter(seen *observation) Project {
	rec := reg.match(seen)
	if rec == nil {
		rec = &record{Name: reg.freeName(seen.anchor.Path)}
		reg.Projects = append(reg.Projects, rec)
	}
	// An orphaned worktree says nothing of where the main checkout is now.
	if !unmoved(rec, seen) && (seen.anchor.Inode != 0 || len(rec.Anchors) == 0) {
		rec.Anchors = append(slices.DeleteFunc(rec.Anchors, anchor.gone), seen.anchor)
		reg.changed = true
	}
	if rec.FirstCommit == "" && seen.committed() {
		rec.FirstCommit = cmp.Or(seen.firstCommit(), unknownCommit)
		reg.changed = true
	}
	reg.add(&rec.Folders, seen.anchor.Path, seen.root)
	reg.add(&rec.Folders, seen.worktrees...)
	reg.add(&rec.Remotes, seen.remote)
	return reg.project(rec, seen.root)
}

func (reg *register) match(seen *observation) *record {
	for _, matches := range matchers {
		for _, rec := range reg.Projects {
			if matches(rec, seen) {
				return rec
			}
		}
	}
	return nil
}

// add puts into a record's list the values that it lacks.
func (reg *register) add(list *[]string, values ...string) {
	for _, value := range values {
		if value != "" && !slices.Contains(*list, value) {
			*list = append(*list, value)
			reg.changed = true
		}
	}
}
