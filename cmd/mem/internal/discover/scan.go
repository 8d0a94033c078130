package discover

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/transcript"
)

// places lists where the hosts keep transcripts, in the given working folders too.
func (f Finder) places(folders ...string) []string {
	var places []string
	for _, h := range host.All {
		if places = append(places, inProjects(h, folders)...); h.Places != nil {
			for _, place := range h.Places(f.User, folders) {
				places = append(places, place.Dir)
			}
		}
	}
	return places
}

// inProjects returns the paths that a host's transcripts would have in the given working folders.
func inProjects(h *host.Host, folders []string) (paths []string) {
	for _, dir := range folders {
		if h.InProject != "" {
			paths = append(paths, filepath.Join(dir, h.InProject))
		}
	}
	return paths
}

// scan returns the transcripts of all hosts. Folders are the known projects'
// own, which some hosts write into, and others name only by a digest.
func (f Finder) scan(ctx context.Context, folders []string) (Transcripts, error) {
	sessions, err := f.sessions(ctx, folders)
	if err != nil {
		return nil, err
	}
	for _, h := range host.All {
		for _, s := range sessions[h] {
			folders = append(folders, s.Dir)
		}
	}
	folders = lists.Filter(lists.Sorted(folders), filepath.IsAbs)

	var all Transcripts
	listed := subfolders{}
	for _, h := range host.All {
		found := sessions[h]
		if h.Locate != nil && len(found) > 0 {
			h.Locate(f.User, found, folders)
		}
		for _, path := range inProjects(h, folders) {
			if exists(path) {
				found = append(found, &transcript.Header{Path: path, Dir: filepath.Dir(path)})
			}
		}
		for _, s := range found {
			if f.Skip == nil || !f.Skip(s.Dir) {
				all = append(all, transcriptOf(h, s, listed))
			}
		}
	}
	return all, nil
}

func transcriptOf(h *host.Host, s *transcript.Header, listed subfolders) Transcript {
	t := Transcript{Path: s.Path, Origin: project.Origin{Dir: s.Dir, Commit: s.Commit, Branch: s.Branch, Remote: s.RemoteURL}}
	t.ofSubagent = h.IsSubagent != nil && h.IsSubagent(s.Path)
	if h.Subagents == nil {
		return t
	}
	if path := h.Subagents(s.Path); listed.mayHold(s.Path, path) && exists(path) {
		t.Subagents = path
	}
	return t
}

// subfolders has, for each folder that was listed, the names in it that are not files'.
// One listing costs far less than asking after a folder for each of its transcripts.
type subfolders map[string]map[string]bool

// mayHold reports false if a path would be in a folder, beside the file, that is not there.
func (s subfolders) mayHold(file, path string) bool {
	dir, _ := filepath.Split(file)
	if s[dir] == nil {
		s[dir] = map[string]bool{}
		entries, _ := os.ReadDir(dir) // its transcripts were just found by listing it
		for _, entry := range entries {
			if !entry.Type().IsRegular() {
				s[dir][entry.Name()] = true
			}
		}
	}
	below, inside := strings.CutPrefix(path, dir)
	name, _, _ := strings.Cut(below, string(filepath.Separator))
	return !inside || s[dir][name]
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
