package host

import (
	"cmp"
	"path/filepath"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// cursorSetup follows Cursor's documentation. No test runs Cursor itself.
var cursorSetup = Setup{
	Settings: settingsIn(cursorFolder, settingsFiles{"hooks.json", "mcp.json"}, settingsFiles{".cursor/hooks.json", ".cursor/mcp.json"}),
	Comments: true,
	Hooks: HookSettings{Flat: true, Events: []Hook{
		{Event: "sessionStart", Argument: SessionStart, Timeout: 10},
		{Event: "postToolUse", Argument: AfterTool, Timeout: 10, Matcher: "Shell"},
		{Event: "postToolUseFailure", Argument: AfterTool, Timeout: 10, Matcher: "Shell", OnlyForHints: true},
		{Event: "preCompact", Argument: PreCompact, Timeout: 30},
		// A chat in the editor can stay open for days, so the end of a turn counts as an end too.
		{Event: "stop", Argument: SessionEnd, Timeout: 10},
		{Event: "sessionEnd", Argument: SessionEnd, Timeout: 10},
	}},
	Server:           ServerSettings{Type: "stdio", Variable: "${env:%s}"},
	AfterRepoInstall: []string{"Cursor reads a repository's settings only once you trust the workspace."},

	IsCall: func(input jsonscan.Value) bool {
		return input.First("cursor_version", "workspace_roots", "conversation_id").Exists()
	},
	ReadCall:     readCursorCall,
	ContextKey:   "additional_context",
	BorrowsHooks: true,

	Instructions: func(s Start) string {
		var l loader
		l.load(filepath.Join(s.Dir, "AGENTS.md"), "")
		l.loadRules(filepath.Join(s.Dir, ".cursor", "rules"), ".mdc", "", func(frontMatter map[string]string) bool {
			return frontMatter["alwaysApply"] == "true"
		})
		return l.String()
	},
	// Cursor starts the user's MCP servers outside the project, with this set.
	ProjectVariable: "WORKSPACE_FOLDER_PATHS",
}

func readCursorCall(input jsonscan.Value, u User, c *Call) {
	c.Session = cmp.Or(input.Get("conversation_id").Str(), c.Session)
	// The user's hooks start in Cursor's own folder.
	c.Dir = cmp.Or(input.Get("workspace_roots").Head().Str(), u.variable("CURSOR_PROJECT_DIR"), c.Dir)
	c.Output = input.First("error_message", "tool_output").Str()
	if result, err := new(jsonscan.Parser).Parse([]byte(c.Output)); err == nil {
		c.Output = cmp.Or(result.Get("output").Str(), bothStreams(result))
	}
	// The documentation is not of one mind on what a hook can add to a failure.
	c.MayBeIgnored = input.Get("error_message").Exists()
}
