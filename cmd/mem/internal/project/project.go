// Package project says which project a folder belongs to.
//
// No one fact about a repository lasts: it is moved, its remote changes, and it
// has no commit at first. So the store keeps a register of several facts about
// each project, and a folder is matched against them. Nothing is written into
// the user's repository.
package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/lists"
)

// Project is a repository with all its checkouts, or a folder outside git.
type Project struct {
	// Name is the project's name in the store.
	Name string
	// Root is the top folder of the checkout that was asked about, or the
	// folder itself outside git.
	Root string
	// Folders are the top folders of all the checkouts that the project has
	// been seen in. Some may be gone.
	Folders []string
	// Since is when the project's folder was made, if another project had that
	// path before it. What was done there earlier is the other's.
	Since time.Time
	// Remotes and FirstCommit are what is known of its repository.
	Remotes     []string
	FirstCommit string
	// Twin says that another project has the same first commit.
	Twin bool
}

// Gone reports whether the project's folder no longer exists.
func (p Project) Gone() bool { return !isDir(p.Root) }

// Identify returns the project that dir belongs to, and records what it learnt
// in the register under home, the store's folder. Usually there is nothing to
// record. Any number of processes may call it at once.
func Identify(home, dir string) (Project, error) {
	seen, reg, err := look(home, dir)
	if err != nil {
		return Project{}, err
	}
	if project := reg.enter(seen); !reg.changed {
		return project, nil
	}
	var project Project
	err = amend(home, func(reg *register) { project = reg.enter(seen) })
	return project, err
}

// Lookup returns what [Identify] would, and writes nothing.
func Lookup(home, dir string) (Project, error) {
	seen, reg, err := look(home, dir)
	if err != nil {
		return Project{}, err
	}
	return reg.enter(seen), nil
}

func look(home, dir string) (*observation, *register, error) {
	seen, err := observe(dir)
	if err != nil {
		return nil, nil, err
	}
	reg, err := load(home)
	return seen, reg, err
}

// List returns the projects in the register. Each one's Root is a folder of it
// that still exists, if there is one.
func List(home string) ([]Project, error) {
	reg, err := load(home)
	if err != nil {
		return nil, err
	}
	return lists.Map(reg.Projects, func(rec *record) Project {
		return reg.project(rec, rec.Folders[max(0, slices.IndexFunc(rec.Folders, isDir))])
	}), nil
}

// canonical returns the absolute path of a folder, without symbolic links.
func canonical(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", fmt.Errorf("find the project of %s: %w", dir, err)
	}
	return path, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
