package host

var claudeModel = ModelCommand{
	Args: []string{
		"-p", "--tools", "", "--strict-mcp-config", "--disallowedTools", "mcp__*",
		"--settings", `{"disableAllHooks":true}`, "--no-session-persistence", "--system-prompt", systemPrompt,
	},
	Name:     "haiku",
	Env:      []string{"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1"},
	Nested:   "CLAUDECODE",
	Overhead: 400,
}
