package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/transcript"
)

// Discovery says where a host keeps its transcripts. Any part may be left out.
type Discovery struct {
	// Places returns the host's folders of transcripts. None need exist.
	// Projects are the known projects' working folders.
	Places func(u User, projects []string) []Place
	// InProject is the name of a transcript that the host writes into the working folder.
	InProject string
	// Locate finds the working folder of sessions that do not state it, or state one
	// that has moved. Folders are all the working folders that are known.
	Locate func(u User, sessions []*transcript.Header, folders []string)
	// Subagents returns the folder that a session's subagents would have their transcripts in.
	Subagents func(path string) string
	// IsSubagent recognises the path of a subagent's transcript.
	IsSubagent func(path string) bool
}

// Place is a folder, and the patterns of the transcripts' paths in it.
type Place struct {
	Dir      string
	Patterns []string
}

func place(dir, below string, patterns ...string) Place {
	return Place{filepath.Join(dir, below), patterns}
}

// placeIn is [Discovery.Places] for a host that has one place, below a folder of the user's.
func placeIn(folder func(User) string, below string, patterns ...string) func(User, []string) []Place {
	return func(u User, _ []string) []Place { return []Place{place(folder(u), below, patterns...)} }
}

// Files returns the transcripts in all of a host's places.
func (d Discovery) Files(u User, projects []string) []string {
	if d.Places == nil {
		return nil
	}
	return lists.FlatMap(d.Places(u, projects), Place.files)
}

// files returns the transcripts in a place. Where a host has compressed
// a file, or gone on with it as JSONL, the form that it writes to counts.
func (p Place) files() []string {
	var names, files []string
	for _, pattern := range p.Patterns {
		found, _ := fs.Glob(os.DirFS(p.Dir), pattern) // a folder that is missing or closed is empty
		names = append(names, found...)
	}
	sorted := slices.Sorted(slices.Values(names))
	for _, name := range names {
		plain, packed := strings.CutSuffix(name, ".zst")
		_, unpacked := slices.BinarySearch(sorted, plain)
		if _, resumed := slices.BinarySearch(sorted, name+"l"); !resumed && (!packed || !unpacked) {
			files = append(files, filepath.Join(p.Dir, name))
		}
	}
	return files
}

// InWorktree reports whether a path leads into a copy of the checkout that a host has made for a session.
func InWorktree(path string) bool { return strings.Contains(path, "worktrees/") }
