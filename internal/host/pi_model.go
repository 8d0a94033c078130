package host

var piModel = ModelCommand{
	Args: []string{
		"--print", "--no-tools", "--no-mcp", "--no-extensions", "--no-skills", "--no-prompt-templates",
		"--no-context-files", "--no-session", "--system-prompt", systemPrompt,
	},
	Overhead: 100,
}
