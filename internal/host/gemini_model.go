package host

import "path/filepath"

var geminiModel = ModelCommand{
	Args: []string{
		"--admin-policy", "no-tools.toml", "--extensions", "none", "--allowed-mcp-server-names", "none",
		"--approval-mode", "default", "--prompt", "Reply as the text above says.",
	},
	// Gemini CLI has no flag for its hooks. It reads a folder's settings only if it trusts the folder.
	Env: []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SYSTEM_MD=" + systemFile},
	Files: map[string]string{
		systemFile:              systemPrompt + "\n",
		"no-tools.toml":         "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n",
		".gemini/settings.json": `{"hooksConfig": {"enabled": false}, "tools": {"core": []}, "context": {"includeDirectoryTree": false}}` + "\n",
	},
	Overhead: 400,
	Adds:     func(u User) string { return filepath.Join(geminiFolder(u), "GEMINI.md") },
}
