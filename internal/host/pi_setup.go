package host

import _ "embed" // for the plugin

//go:embed plugins/pi.ts
var piPlugin string

var piSetup = Setup{
	Settings: settingsIn(piFolder, settingsFiles{"extensions/mem.ts", "mcp.json"}, settingsFiles{".pi/extensions/mem.ts", ".pi/mcp.json"}),
	Plugin:   piPlugin,
	// Otherwise the model sees the tools only by writing a script that looks for them.
	Server:           ServerSettings{Exposure: "direct"},
	AfterRepoInstall: []string{"pi reads a repository's settings only once you trust the project."},

	ReadCall:      readPluginCall,
	ContextKey:    pluginContextKey,
	BriefAtPrompt: true,

	Instructions: func(s Start) string {
		var l loader
		for _, dir := range append(s.downFrom("/"), piFolder(s.User)) {
			l.loadFirst(dir, "AGENTS.override.md", "AGENTS.md", "CLAUDE.md")
		}
		return l.String()
	},
	SessionVariable: "PI_SESSION_ID",
}

var piModel = ModelCommand{
	Args: []string{
		"--print", "--no-tools", "--no-mcp", "--no-extensions", "--no-skills", "--no-prompt-templates",
		"--no-context-files", "--no-session", "--system-prompt", systemPrompt,
	},
	Overhead: 100,
}
