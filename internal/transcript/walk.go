package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
)

var errNotRegular = errors.New("not a regular file")

// Found is a regular file to read.
type Found struct {
	Path string      // absolute
	Info fs.FileInfo // nil for [Stdin]
	// Superseded says that the session goes on in a later file, from the record UndoneFrom.
	Superseded bool
	UndoneFrom int
}

// Walk turns files and folders into regular files: in the order given, by name
// within a folder, and each once. A file that is named is always taken, and
// so is one session of a database, as "FILE#SESSION". In a
// folder, hosts' side files are left out silently, and other files that can be
// neither transcript nor document are reported. Each problem names its path.
func (formats Formats) Walk(paths []string) (files []Found, problems []error) {
	w := walker{formats: formats, stats: statAll(paths), seen: make(map[string]bool, len(paths)), databases: map[string]database{}}
	for _, path := range paths {
		switch abs, err := filepath.Abs(path); {
		case err != nil:
			w.problem(path, err)
		case abs != Stdin:
			w.visit(abs, true)
		case !w.seen[abs]:
			w.seen[abs], w.files = true, append(w.files, Found{Path: abs})
		}
	}
	for _, d := range w.databases {
		_ = d.Close() // it was only read
	}
	formats.markSuperseded(w.files)
	if more := w.strays - namedStrays; more > 0 {
		w.problems = append(w.problems, fmt.Errorf("%d more files: %w", more, errStray))
	}
	return w.files, w.problems
}

// statAll describes those of the paths that it can, on every core. Discovery may name thousands.
func statAll(paths []string) map[string]fs.FileInfo {
	const share = 256
	infos := make([]fs.FileInfo, len(paths))
	var running sync.WaitGroup
	for from := 0; from < len(paths); from += share {
		running.Go(func() {
			for i := from; i < min(from+share, len(paths)); i++ {
				infos[i], _ = os.Stat(paths[i]) // the walk asks again, and reports the failure
			}
		})
	}
	running.Wait()
	byPath := make(map[string]fs.FileInfo, len(paths))
	for i, path := range paths {
		byPath[path] = infos[i]
	}
	return byPath
}

// namedStrays is how many stray files are reported one by one. A source tree has thousands.
const namedStrays = 10

var errStray = fmt.Errorf("%w: neither a transcript nor a document", ErrUnknownFormat)

type walker struct {
	formats   Formats
	files     []Found
	problems  []error
	seen      map[string]bool        // files by path, and folders by their path with links resolved
	stats     map[string]fs.FileInfo // of the paths that were named
	strays    int
	databases map[string]database // kept open while their sessions are looked at
}

func (w *walker) problem(path string, err error) {
	w.problems = append(w.problems, &fs.PathError{Op: "read", Path: path, Err: errs.WithoutPath(err)})
}

// visit takes a file or enters a folder. named says that the caller asked for this very path.
func (w *walker) visit(path string, named bool) {
	info, err := w.stat(path)
	switch {
	case err != nil:
		w.problem(path, err)
	case info.IsDir():
		if named || !w.formats.isSideFolder(filepath.Base(path)) {
			w.enter(path)
		}
	case !info.Mode().IsRegular():
		w.problem(path, errNotRegular)
	case w.seen[path]:
	case named || w.formats.mayBeRead(path):
		w.seen[path] = true
		w.files = append(w.files, Found{Path: path, Info: info})
	default:
		if w.strays++; w.strays <= namedStrays {
			w.problem(path, errStray)
		}
	}
}

// contentInfo describes a database, or one session in it, by a size and a time
// that change when its content does. The file's own do not: changes go to the
// write-ahead log first.
type contentInfo struct {
	fs.FileInfo
	size    int64
	changed time.Time
}

func (i contentInfo) Size() int64        { return i.size }
func (i contentInfo) ModTime() time.Time { return i.changed }
func (i contentInfo) Sys() any           { return nil }

func (w *walker) stat(path string) (fs.FileInfo, error) {
	path, session := splitSession(path)
	info, err := w.stats[path], error(nil)
	if info == nil {
		info, err = os.Stat(path)
	}
	switch {
	case err != nil:
		return nil, err
	case session != "":
		return w.statSession(path, session, info)
	case strings.HasSuffix(path, ".db") && info.Mode().IsRegular():
		if wal, err := os.Stat(path + "-wal"); err == nil {
			return contentInfo{info, info.Size() + wal.Size(), time.Unix(0, max(info.ModTime().UnixNano(), wal.ModTime().UnixNano()))}, nil
		}
	}
	return info, nil
}

func (w *walker) statSession(path, session string, info fs.FileInfo) (_ fs.FileInfo, err error) {
	d, open := w.databases[path]
	if !open {
		if !isDatabase(path) {
			return nil, fs.ErrNotExist
		}
		if d, err = w.formats.openDatabase(path); err != nil {
			return nil, err
		}
		w.databases[path] = d
	}
	var size, latest int64
	err = d.QueryRow(d.format.Database.Version, session).Scan(&size, &latest)
	return contentInfo{info, size, time.UnixMilli(latest)}, err
}

func (w *walker) enter(dir string) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		w.problem(dir, err)
		return
	}
	if w.seen[resolved] {
		return
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.problem(dir, err)
	}
	names := lists.Map(entries, os.DirEntry.Name)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !w.formats.isSide(path, names) && (entry.Type()&fs.ModeSymlink == 0 || !leadsUp(path, resolved)) {
			w.visit(path, false)
		}
	}
}

// leadsUp reports whether a link leads to a folder that holds dir. Following it
// would read all of that folder, which nobody asked for.
func leadsUp(link, dir string) bool {
	target, err := filepath.EvalSymlinks(link)
	separator := string(filepath.Separator)
	return err == nil && strings.HasPrefix(dir+separator, strings.TrimSuffix(target, separator)+separator)
}
