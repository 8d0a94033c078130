package host

import (
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
)

// The lines of a patch that name a file. A move follows the update of the file that it moves.
const patchUpdate, patchAdd, patchDelete, patchMove = "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "

// readPatch returns the files that an apply_patch text names, those of them that are gone after it, and the lines that it adds.
func readPatch(patch string) (paths, removed []string, added string) {
	var lines strings.Builder
	gone := map[string]bool{}
	for line := range strings.Lines(patch) {
		if rest, ok := strings.CutPrefix(line, "+"); ok {
			lines.WriteString(rest)
		} else if text.HasAnyPrefix(line, patchUpdate, patchAdd, patchDelete, patchMove) {
			if strings.HasPrefix(line, patchMove) && len(paths) > 0 {
				gone[paths[len(paths)-1]] = true
			}
			_, name, _ := strings.Cut(line, ": ")
			name = strings.TrimSpace(name)
			paths, gone[name] = append(paths, name), strings.HasPrefix(line, patchDelete)
		}
	}
	if len(paths) == 0 {
		return nil, nil, patch
	}
	return paths, lists.Filter(paths, func(name string) bool { return gone[name] }), lines.String()
}

// AddsFile reports whether a text holds a patch that makes a file.
func AddsFile(s string) bool { return strings.Contains(s, patchAdd) }

// patchOf writes an event's changes as the patch that made them.
func patchOf(changes jsonscan.Value) string {
	var patch strings.Builder
	for path, change := range changes.Members() {
		heading := patchUpdate
		if change.Get("type").Is("delete") {
			heading = patchDelete
		}
		patch.WriteString(heading + path.Str() + "\n")
		if moved := change.Get("move_path").Str(); moved != "" {
			patch.WriteString(patchMove + moved + "\n")
		}
		patch.WriteString(change.Get("unified_diff").Str() + "\n")
		if change.Get("type").Is("add") {
			patch.WriteString("+" + strings.ReplaceAll(change.Get("content").Str(), "\n", "\n+") + "\n")
		}
	}
	return patch.String()
}
