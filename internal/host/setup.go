package host

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// Setup says how mem works inside a host. Any part may be left out.
type Setup struct {
	// Settings returns the files of the host's hooks and of its MCP servers: the
	// user's, or those of the checkout at repo. Without it, mem cannot be installed.
	Settings func(u User, repo string) (hooks, servers string)
	Hooks    []Hook
	// Comments says that the host allows comments in its JSON files.
	Comments bool
	// HookName and ServerType are for the keys that only some hosts know.
	HookName, ServerType string
	// AfterInstall and AfterRepoInstall say what the user must still do in the host.
	AfterInstall, AfterRepoInstall []string

	// Instructions are the files of a checkout that the host loads by itself.
	Instructions []string
	// SessionVariable and ProjectVariable are where the host tells a process that it
	// starts the session's id, and the folder that the session started in.
	SessionVariable, ProjectVariable string
	// LastCompaction is for a host that asks before every turn whether to compact, and
	// has no event afterwards. It returns a digest of a transcript's last summary, or "".
	LastCompaction func(transcript []byte) string

	// ModelEnv and ModelFiles are what the host's program needs, in its environment and
	// its working folder, to serve as mem's model with its tools and hooks off.
	ModelEnv   []string
	ModelFiles map[string]string
}

// Hook ties a host's event to the argument of `mem hook`.
type Hook struct {
	Event, Argument string
	// Timeout is in the host's unit, and is longer than the hook's own deadline.
	Timeout int
}

// WithHook returns the first host that has a hook which fits, and that hook.
func WithHook(fits func(Hook) bool) (*Host, Hook) {
	for _, h := range All {
		if i := slices.IndexFunc(h.Hooks, fits); i >= 0 {
			return h, h.Hooks[i]
		}
	}
	return nil, Hook{}
}

// Instructions lists the files of a checkout that some host loads by itself.
func Instructions() []string {
	var files []string
	for _, h := range All {
		files = append(files, h.Instructions...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// IsInstructions reports whether name is one of [Instructions], in any case.
func IsInstructions(name string) bool {
	return slices.ContainsFunc(All, func(h *Host) bool {
		return slices.ContainsFunc(h.Instructions, func(file string) bool { return strings.EqualFold(file, name) })
	})
}

// ProjectDir returns the folder that a host has named as its session's, or "".
func ProjectDir() (dir string) {
	for _, h := range All {
		dir = cmp.Or(dir, os.Getenv(h.ProjectVariable))
	}
	return dir
}
