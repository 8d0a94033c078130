package host

import "path/filepath"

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
