package host

import (
	_ "embed" // for the plugin
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/internal/jsonscan"
)

//go:embed plugins/opencode.ts
var opencodePlugin string

var opencodeSetup = Setup{
	Settings: settingsIn(opencodeConfigFolder, settingsFiles{"plugins/mem.ts", "opencode.json"}, settingsFiles{".opencode/plugins/mem.ts", "opencode.json"}),
	Comments: true,
	Plugin:   opencodePlugin,
	Server:   ServerSettings{Key: "mcp", Type: "local", OneList: true},

	ReadCall: func(input jsonscan.Value, u User, c *Call) {
		readPluginCall(input, u, c)
		c.Transcript = filepath.Join(opencodeDataFolder(u), "opencode.db") + "#" + c.Session
	},
	ContextKey:    pluginContextKey,
	BriefAtPrompt: true,

	Instructions:    opencodeInstructions,
	SessionVariable: "OPENCODE_SESSION_ID", // The plugin sets it.
}

func opencodeConfigFolder(u User) string {
	return filepath.Join(u.folder("XDG_CONFIG_HOME", ".config"), "opencode")
}

// opencodeInstructions falls back on Claude Code's files where there are none of opencode's own.
func opencodeInstructions(s Start) string {
	var l loader
	borrows := s.variable("OPENCODE_DISABLE_CLAUDE_CODE")+s.variable("OPENCODE_DISABLE_CLAUDE_CODE_PROMPT") == ""
	if !l.loadFirst(opencodeConfigFolder(s.User), "AGENTS.md") && borrows {
		l.loadFirst(s.Home, ".claude/CLAUDE.md")
	}
	inProject := func(name string) bool {
		dirs := s.downFrom(s.Root)
		return len(slices.DeleteFunc(dirs, func(dir string) bool { return !l.loadFirst(dir, name) })) > 0
	}
	if !inProject("AGENTS.md") && borrows {
		inProject("CLAUDE.md")
	}
	return l.String()
}

var opencodeModel = ModelCommand{
	// A title that is given saves the call that would make one.
	Args: []string{"run", "--pure", "--agent", "mem", "--title", "mem"},
	Files: map[string]string{
		"opencode.json": `{"$schema": "https://opencode.ai/config.json", "share": "disabled", "snapshot": false,` +
			` "agent": {"mem": {"mode": "primary", "prompt": "` + systemPrompt + `", "permission": {"*": "deny"}}}}` + "\n",
	},
	Overhead: 200,
	Adds:     func(u User) string { return filepath.Join(opencodeConfigFolder(u), "AGENTS.md") },
}
