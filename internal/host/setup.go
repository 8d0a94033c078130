package host

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// Setup says how mem works inside a host. Any part may be left out.
type Setup struct {
	// Settings returns the files of the host's hooks and of its MCP servers: the
	// user's, or those of the checkout at repo. Without it, mem cannot be installed.
	Settings func(u User, repo string) (hooks, servers string)
	// Comments says that the host allows comments in its JSON files.
	Comments bool
	Hooks    HookSettings
	// Plugin is for a host that has no hooks: the source of a plugin that calls mem's.
	Plugin string
	Server ServerSettings
	// AfterInstall and AfterRepoInstall say what the user must still do in the host.
	AfterInstall, AfterRepoInstall []string
	// Trusts is for a host that skips a hook until the user approves it.
	Trusts func(u User, hook InstalledHook) bool

	// IsCall recognises the input that the host gives a hook. ReadCall adds what
	// is in it besides the keys that most hosts share.
	IsCall   func(input jsonscan.Value) bool
	ReadCall func(input jsonscan.Value, u User, c *Call)
	// ContextKey is the key under which a hook's output has text for the model.
	// Without it, the output has the shape that most hosts share.
	ContextKey string
	// BriefAtPrompt says that the brief must wait for the session's first prompt.
	BriefAtPrompt bool
	// StartsAfterCompaction says that the start hook runs again after a compaction.
	StartsAfterCompaction bool
	// BorrowsHooks says that the host runs another's hooks too, so that one event can reach mem twice.
	BorrowsHooks bool
	// ForgetsStart says that the text from a start hook is gone when the session is resumed.
	ForgetsStart bool
	// WritesLate says that the transcript may be a moment behind when a hook runs.
	WritesLate bool
	// LastCompaction is for a host that asks before every turn whether to compact, and
	// has no event afterwards. It returns a digest of a transcript's last summary, or "".
	LastCompaction func(transcript []byte) string

	// Instructions returns the text of the files that the host loads by itself.
	Instructions func(Start) string
	// SessionVariable and ProjectVariable are where the host tells a process that it
	// starts the session's id, and the folder that the session started in.
	SessionVariable, ProjectVariable string
}

// settingsFiles are the files of a host's hooks and of its MCP servers, from some folder.
type settingsFiles struct{ hooks, servers string }

// settingsIn is [Setup.Settings] for a host with the given files in the user's folder, and in a checkout.
func settingsIn(folder func(User) string, users, repos settingsFiles) func(User, string) (string, string) {
	return func(u User, repo string) (string, string) {
		if repo != "" {
			return filepath.Join(repo, repos.hooks), filepath.Join(repo, repos.servers)
		}
		return filepath.Join(folder(u), users.hooks), filepath.Join(folder(u), users.servers)
	}
}

// The arguments of `mem hook`.
const (
	SessionStart = "session-start"
	BeforePrompt = "before-prompt"
	AfterTool    = "after-tool"
	PreCompact   = "pre-compact"
	SessionEnd   = "session-end"
)

// HookSettings says which hooks mem has in a host's settings, and how they are written.
type HookSettings struct {
	// Events starts with the one for [SessionStart].
	Events []Hook
	// Flat says that an event lists its commands, with no groups around them, in a file of "version": 1.
	Flat bool
	// Named says that a hook has a name, and TimeoutSec that its timeout has that key.
	Named, TimeoutSec bool
}

// Hook ties a host's event to the argument of `mem hook`.
type Hook struct {
	Event, Argument string
	// Timeout is in the host's unit, and is longer than the hook's own deadline.
	Timeout int
	// Matcher names the tool that the hook is for.
	Matcher string
	// OnlyForHints and OnlyForRecall say that the hook has no work unless that setting is on.
	OnlyForHints, OnlyForRecall bool
}

// InstalledHook is a hook as it stands in a file.
type InstalledHook struct {
	Hook
	File, Command string
	// Group and Place are the indexes of its group in the event, and of it in the group.
	Group, Place string
}

// ServerSettings says how an MCP server is written in a host's JSON settings.
type ServerSettings struct {
	// Key holds the servers, if it is not "mcpServers".
	Key string
	// OneList says that "command" lists the program and its arguments.
	OneList bool
	// Type, Tools and Exposure are the values of keys that only some hosts know.
	Type     string
	Tools    []string
	Exposure string
	// Variable is for a host that keeps the user's API keys from a server. It is the
	// format of a value in "env" that passes on the named variable.
	Variable string
}

// ProjectDir returns the folder that a host has named as its session's, or "".
// Of several, with commas between, it returns the first.
func ProjectDir() string {
	for _, h := range All {
		if dir, _, _ := strings.Cut(os.Getenv(h.ProjectVariable), ",/"); filepath.IsAbs(dir) {
			return dir
		}
	}
	return ""
}
