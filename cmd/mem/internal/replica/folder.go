// Package replica keeps a project alike on one person's machines, through a folder
// that something else carries between them.
//
// For each project a machine has a shelf there: a folder to which it alone adds
// files, each written once. The files hold items: rows, corrections, and what is
// forgotten. A sync takes the items that the store lacks, adds those that the folder
// lacks, and deletes the files that hold anything forgotten. It compares what is
// there and keeps no position, so it can be cut short, repeated and done in any order.
package replica

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/text"
)

// Folder is the place where machines meet.
type Folder struct {
	Path string
	// Skipped are the entries that belong to no project that can be told.
	Skipped []Skipped

	// key is nil if the files are not encrypted.
	key *Key
	// shelves has the project of each shelf that says which it is.
	shelves map[string]Identity
}

// Skipped is a file that was passed over.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

var shelfName = text.Pattern(`^mem-[a-z2-7]{16}$`)

// Open finds out which projects a folder has. It refuses one that is encrypted
// with a key that the caller lacks: whatever was added to it would be of no use, or exposed.
func Open(path string, key *Key) (*Folder, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, fmt.Errorf("the sync folder: %w", err)
	}
	f := &Folder{Path: path, Skipped: []Skipped{}, key: key, shelves: map[string]Identity{}}
	var locked error
	for _, entry := range slices.DeleteFunc(entries, hidden) {
		if !entry.IsDir() || !shelfName().MatchString(entry.Name()) {
			f.Skipped = append(f.Skipped, f.skipped(entry.Name(), errForeign))
			continue
		}
		if f.shelves[entry.Name()], err = f.identityOf(entry.Name()); err != nil {
			delete(f.shelves, entry.Name())
			f.Skipped = append(f.Skipped, f.skipped(entry.Name(), err))
		}
		if errors.Is(err, errNoKey) || errors.Is(err, errWrongKey) {
			locked = err
		}
	}
	if locked != nil && (key == nil || len(f.shelves) == 0) {
		return nil, fmt.Errorf("%s: %w; give the other machines' key with --key or sync.key_file", path, locked)
	}
	return f, nil
}

// hidden reports whether an entry is the carrier's own, or a file that is being written.
func hidden(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

func (f *Folder) skipped(name string, why error) Skipped {
	return Skipped{filepath.Join(f.Path, name), errs.WithoutPath(why).Error()}
}

// identityOf returns the latest that a shelf says of its project.
func (f *Folder) identityOf(shelf string) (Identity, error) {
	files, _, err := f.list(shelf)
	if err != nil {
		return Identity{}, err
	}
	err = errors.New("it does not say yet which project it is of")
	for _, file := range slices.Backward(files) {
		if file.kind == kindProject {
			var c content
			if c, err = f.read(file); err == nil {
				return c.Project, nil
			}
			err = fmt.Errorf("%s: %w", filepath.Base(file.name), err)
		}
	}
	return Identity{}, err
}

// list returns the files of a shelf, each kind oldest first, and what else is on it.
func (f *Folder) list(shelf string) (files []file, foreign []Skipped, err error) {
	entries, err := os.ReadDir(filepath.Join(f.Path, shelf))
	for _, entry := range slices.DeleteFunc(entries, hidden) {
		if info, err := entry.Info(); err != nil {
			continue // another machine has just deleted it
		} else if file, ok := fileOf(shelf, info); ok {
			files = append(files, file)
		} else {
			foreign = append(foreign, f.skipped(filepath.Join(shelf, entry.Name()), errForeign))
		}
	}
	return files, foreign, errs.Except(err, os.ErrNotExist)
}

// Projects returns the identities of the projects in the folder, in order of name.
func (f *Folder) Projects() []Identity {
	var all []Identity
	for _, shelf := range slices.Sorted(maps.Keys(f.shelves)) {
		if id := f.shelves[shelf]; !slices.ContainsFunc(all, id.Is) {
			all = append(all, id)
		}
	}
	slices.SortStableFunc(all, func(a, b Identity) int { return strings.Compare(a.Name, b.Name) })
	return all
}
