package host

import "path/filepath"

var claudeSetup = Setup{
	Settings: func(u User, repo string) (hooks, servers string) {
		if repo != "" {
			return filepath.Join(repo, ".claude", "settings.json"), filepath.Join(repo, ".mcp.json")
		}
		return filepath.Join(claudeFolder(u), "settings.json"), filepath.Join(u.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json")
	},
	Hooks:            []Hook{{"SessionStart", "session-start", 10}, {"PreCompact", "pre-compact", 30}, {"SessionEnd", "session-end", 10}},
	ServerType:       "stdio",
	AfterRepoInstall: []string{"Claude Code will ask you to trust this folder and to approve the MCP server."},
	Instructions:     []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"},
	SessionVariable:  "CLAUDE_CODE_SESSION_ID",
	ProjectVariable:  "CLAUDE_PROJECT_DIR",
}
