package host

import "path/filepath"

var codexSetup = Setup{
	Settings: func(u User, repo string) (hooks, servers string) {
		dir := codexFolder(u)
		if repo != "" {
			dir = filepath.Join(repo, ".codex")
		}
		return filepath.Join(dir, "hooks.json"), filepath.Join(dir, "config.toml")
	},
	Hooks:            []Hook{{"SessionStart", "session-start", 10}, {"PreCompact", "pre-compact", 30}, {"SessionEnd", "session-end", 3}},
	AfterInstall:     []string{"Codex skips new hooks until you trust them: start Codex, run /hooks and trust mem's."},
	AfterRepoInstall: []string{"Codex reads a repository's settings only once you trust the project."},
	Instructions:     []string{"AGENTS.md"},
	SessionVariable:  "CODEX_THREAD_ID",
}
