// Package hosts says where each coding agent keeps its files.
package hosts

import (
	"cmp"
	"os"
	"path/filepath"
)

// Folders are the hosts' own folders for one user. None need exist.
type Folders struct {
	Claude, Codex, Gemini, Pi, Opencode string
	// ClaudeState is the file that holds Claude Code's MCP servers.
	ClaudeState string
}

// Title returns a host's name for people, given the name that rows and commands use.
func Title(host string) string {
	return cmp.Or(map[string]string{"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "messages": "an agent"}[host], host)
}

// FromEnv returns the folders that the hosts would use in this environment.
func FromEnv() (Folders, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Folders{}, err
	}
	env := func(name, fallback string) string { return cmp.Or(os.Getenv(name), fallback) }
	return Folders{
		Claude:      env("CLAUDE_CONFIG_DIR", filepath.Join(home, ".claude")),
		ClaudeState: filepath.Join(env("CLAUDE_CONFIG_DIR", home), ".claude.json"),
		Codex:       env("CODEX_HOME", filepath.Join(home, ".codex")),
		Gemini:      filepath.Join(env("GEMINI_CLI_HOME", home), ".gemini"),
		Pi:          env("PI_CODING_AGENT_DIR", filepath.Join(home, ".pi", "agent")),
		Opencode:    filepath.Join(env("XDG_DATA_HOME", filepath.Join(home, ".local", "share")), "opencode"),
	}, nil
}
