package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
)

// layout names the files of one project under MEM_HOME.
type layout struct{ home, project string }

func (l layout) logs() string                 { return filepath.Join(l.home, "log", l.project) }
func (l layout) stream(name string) string    { return filepath.Join(l.logs(), name) }
func (l layout) run(stream, id string) string { return log.Path(l.stream(stream), id) }
func (l layout) indexes() string              { return filepath.Join(l.home, "index") }
func (l layout) index() string                { return filepath.Join(l.indexes(), l.project+".db") }
func (l layout) freshIndex() string           { return l.index() + ".new" }
func (l layout) cache() string                { return filepath.Join(l.home, "cache", l.project) }
func (l layout) quarantine() string           { return filepath.Join(l.home, "quarantine", l.project) }
func (l layout) storeLock() string            { return l.streamLock("_store") }

func (l layout) streamLock(name string) string {
	return filepath.Join(l.home, "locks", l.project, name+".lock")
}

// stored reports whether the project has come into being.
func (l layout) stored() bool { return exists(l.logs()) || exists(l.index()) }

// streams lists the project's streams, each after those whose nodes it can name.
func (l layout) streams() ([]string, error) {
	names, err := folders(l.logs())
	rank := func(name string) int {
		switch {
		case name == log.Evidence:
			return 0
		case isQuery(name):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return names, err
}

// eachStream calls visit with each stream and the ids of its runs, oldest first. It ends at the first error.
func (l layout) eachStream(visit func(stream string, ids []string) error) error {
	streams, err := l.streams()
	if err != nil {
		return err
	}
	for _, stream := range streams {
		ids, err := log.Runs(l.stream(stream))
		if err != nil {
			return err
		}
		if err := visit(stream, ids); err != nil {
			return err
		}
	}
	return nil
}

// isQuery reports whether a stream is a standing query's.
func isQuery(stream string) bool { return !strings.HasPrefix(stream, "_") }

// primary reports whether a stream holds what cannot be made again from the others.
func primary(stream string) bool {
	return stream == log.Evidence || stream == log.Corrections || stream == log.Forgotten
}

// Exists reports whether anything was ever stored for a project under home.
func Exists(home, project string) bool { return layout{home, project}.stored() }

// Projects returns the names of the projects under home, in order.
func Projects(home string) ([]string, error) {
	names, err := folders(filepath.Join(home, "log"))
	return slices.DeleteFunc(names, func(name string) bool { return name == Global }), err
}

func folders(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	names := lists.Choose(entries, func(e fs.DirEntry) (string, bool) { return e.Name(), e.IsDir() && !strings.HasPrefix(e.Name(), ".") })
	return names, errs.Except(err, fs.ErrNotExist)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
