package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/own"
)

var errNotRegular = errors.New("not a regular file")

// Found is a regular file to read.
type Found struct {
	Path string // absolute
	Info fs.FileInfo
}

// Walk turns files and folders into regular files: in the order given, by name
// within a folder, and each once. A file that is named is always taken, and
// so is one session of a database, as "FILE#SESSION". In a
// folder, hosts' side files are left out silently, and other files that can be
// neither transcript nor document are reported. Each problem names its path.
func Walk(paths []string) (files []Found, problems []error) {
	w := walker{seen: map[string]bool{}, databases: databases{}}
	defer w.databases.Close()
	for _, path := range paths {
		abs, err := filepath.Abs(path)
		if err != nil {
			w.problem(path, err)
			continue
		}
		w.visit(abs, true)
	}
	if more := w.strays - namedStrays; more > 0 {
		w.problems = append(w.problems, fmt.Errorf("%d more files: %w", more, errStray))
	}
	return w.files, w.problems
}

// namedStrays is how many stray files are reported one by one. A source tree has thousands.
const namedStrays = 10

var errStray = fmt.Errorf("%w: neither a transcript nor a document", ErrUnknownFormat)

type walker struct {
	files     []Found
	problems  []error
	seen      map[string]bool // files by path, and folders by their path with links resolved
	strays    int
	databases databases
}

func (w *walker) problem(path string, err error) {
	w.problems = append(w.problems, &fs.PathError{Op: "read", Path: path, Err: withoutPath(err)})
}

// visit takes a file or enters a folder. named says that the caller asked for this very path.
func (w *walker) visit(path string, named bool) {
	info, err := w.stat(path)
	switch {
	case err != nil:
		w.problem(path, err)
	case info.IsDir():
		if named || !isSideFolder(path) {
			w.enter(path)
		}
	case !info.Mode().IsRegular():
		w.problem(path, errNotRegular)
	case w.seen[path]:
	case named || mayBeRead(path):
		w.seen[path] = true
		w.files = append(w.files, Found{path, info})
	default:
		if w.strays++; w.strays <= namedStrays {
			w.problem(path, errStray)
		}
	}
}

func (w *walker) stat(path string) (fs.FileInfo, error) {
	if file, session := splitSession(path); session != "" {
		return w.databases.stat(file, session)
	}
	info, err := os.Stat(path)
	if err == nil && strings.HasSuffix(path, ".db") && info.Mode().IsRegular() {
		info = withLog(path, info)
	}
	return info, err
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
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		plainName, packed := strings.CutSuffix(name, ".zst")
		switch {
		case isSideFile(name), own.IsFile(filepath.ToSlash(path)):
		case packed && has(plainName), strings.HasSuffix(name, ".json") && strings.HasPrefix(name, "session-") && has(name+"l"):
			// The host has moved on to the other file.
		case name == "memory" && entry.IsDir() && isClaudeProject(dir, entries):
		case entry.Type()&fs.ModeSymlink != 0 && leadsUp(path, resolved):
		default:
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
