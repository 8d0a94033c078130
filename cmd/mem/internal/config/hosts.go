package config

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/lists"
)

// Context is the [context] table.
type Context struct {
	// Bytes is the most that a brief takes.
	Bytes int `toml:"bytes"`
}

// minContextBytes holds a brief's markers and its account of what was left out.
const minContextBytes = 500

func (c Context) validate() error {
	if c.Bytes != 0 && c.Bytes < minContextBytes {
		return fmt.Errorf("context.bytes is %d, but must be at least %d", c.Bytes, minContextBytes)
	}
	return nil
}

// Hooks is the [hooks] table.
type Hooks struct {
	// Disable lists the folders in and under which the hooks do nothing.
	Disable []string `toml:"disable"`
	// Hints is nil when unset, which is on.
	Hints *bool `toml:"hints"`
	// Recall adds to each prompt the entries that bear on it.
	Recall bool `toml:"recall"`
}

// GivesHints reports whether a failed command is answered with what worked before.
func (h Hooks) GivesHints() bool { return h.Hints == nil || *h.Hints }

func (h Hooks) validate() error {
	for _, folder := range h.Disable {
		if !filepath.IsAbs(UnderHome(folder)) {
			return fmt.Errorf("hooks.disable has %q, but a folder must start with / or ~/", folder)
		}
	}
	return nil
}

// Off returns a test of whether the hooks are off in a folder, or in the
// repository that it is a worktree of.
func (h Hooks) Off() func(dir string) bool {
	folders := lists.FlatMap(lists.Map(h.Disable, UnderHome), func(dir string) []string { return []string{filepath.Clean(dir), project.Physical(dir)} })
	known := map[string]bool{"": false}
	return func(dir string) bool {
		off, ok := known[dir]
		if !ok && len(folders) > 0 {
			places := []string{dir, project.Physical(dir), project.RootOf(dir)}
			off = slices.ContainsFunc(folders, func(folder string) bool {
				return slices.ContainsFunc(places, func(place string) bool { return place != "" && project.Within(place, folder) })
			})
			known[dir] = off
		}
		return off
	}
}
