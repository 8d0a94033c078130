package install

import (
	"fmt"
	"path/filepath"

	"github.com/mem-engine/mem/internal/hosts"
)

// Host is a coding agent that mem can be installed in, at one scope.
type Host struct {
	// Title is the host's name for people.
	Title string
	// Next says what the user must still do in the host after an install.
	Next []string

	hooksFile, serversFile string
	hooks                  []hook
	// shared says that the files are a repository's.
	shared bool
	// comments says that the host allows comments in its JSON files.
	comments bool
	// hookName and serverType are for the keys that only some hosts know.
	hookName, serverType string
}

// hook ties a host's event to the argument of `mem hook`.
type hook struct {
	event, argument string
	// timeout is in the host's unit, and is longer than the hook's own deadline.
	timeout int
}

// Names lists what [Find] accepts.
const Names = "claude, codex or gemini"

// Find returns the named host. Its files are the user's, which hold for every
// project, unless repo names a checkout whose own files are to be used.
func Find(name string, folders hosts.Folders, repo string) (Host, error) {
	if repo != "" {
		folders = hosts.Folders{
			Claude: filepath.Join(repo, ".claude"), ClaudeState: filepath.Join(repo, ".mcp.json"),
			Codex: filepath.Join(repo, ".codex"), Gemini: filepath.Join(repo, ".gemini"),
		}
	}
	var host Host
	var trust string
	switch name {
	case "claude":
		host = Host{
			hooksFile: filepath.Join(folders.Claude, "settings.json"), serversFile: folders.ClaudeState,
			hooks:      []hook{{"SessionStart", "session-start", 10}, {"PreCompact", "pre-compact", 30}, {"SessionEnd", "session-end", 10}},
			serverType: "stdio",
		}
		trust = "Claude Code will ask you to trust this folder and to approve the MCP server."
	case "codex":
		host = Host{
			Next:      []string{"Codex skips new hooks until you trust them: start Codex, run /hooks and trust mem's."},
			hooksFile: filepath.Join(folders.Codex, "hooks.json"), serversFile: filepath.Join(folders.Codex, "config.toml"),
			hooks: []hook{{"SessionStart", "session-start", 10}, {"PreCompact", "pre-compact", 30}, {"SessionEnd", "session-end", 3}},
		}
		trust = "Codex reads a repository's settings only once you trust the project."
	case "gemini":
		settings := filepath.Join(folders.Gemini, "settings.json")
		host = Host{
			hooksFile: settings, serversFile: settings, comments: true, hookName: "mem",
			hooks: []hook{
				{"SessionStart", "session-start", 10_000}, {"PreCompress", "pre-compact", 30_000},
				{"BeforeAgent", "before-prompt", 30_000}, {"SessionEnd", "session-end", 10_000},
			},
		}
		trust = "Gemini CLI will warn of the repository's new hooks before it first runs them."
	default:
		return Host{}, fmt.Errorf("unknown host %q: name %s", name, Names)
	}
	host.Title = hosts.Title(name)
	if host.shared = repo != ""; host.shared {
		host.Next = append(host.Next, trust)
	}
	host.Next = append(host.Next, fmt.Sprintf("Restart %s if it is running.", host.Title))
	return host, nil
}
