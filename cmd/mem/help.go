package main

import (
	"fmt"
	"runtime/debug"
	"strings"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// commandHelp is the template of a command's help. Its description holds its examples.
const commandHelp = `{{.HelpName}}: {{.Usage}}

Usage: {{.HelpName}}{{if .VisibleCommands}} COMMAND{{end}} [flags]{{if .ArgsUsage}} {{.ArgsUsage}}{{end}}
{{if .Description}}
{{.Description}}
{{end}}{{if .VisibleCommands}}
Commands:{{range .VisibleCommands}}
  {{.Name}}{{"\t"}}{{.Usage}}{{end}}
{{end}}
Flags:{{range .VisibleFlags}}
  {{.}}{{end}}
`

func appHelp(groups []group) string {
	var b strings.Builder
	b.WriteString("mem: {{.Usage}}\n\nUsage: mem COMMAND [flags] [arguments]\n")
	for _, g := range groups {
		fmt.Fprintf(&b, "\n%s:\n", g.title)
		for _, command := range g.commands {
			fmt.Fprintf(&b, "  %-11s %s\n", command.Name, command.Usage)
		}
	}
	b.WriteString(`
Examples:
  mem update                   read this project's transcripts, and print its memory
  mem install claude           give each new Claude Code session that memory
  mem ask "why SQLite?"        answer a question from the history

Every command takes --project NAME, --config FILE and --json. "mem help COMMAND" says more.
The exit status is 0 for success, 1 for a failure and 2 for bad usage.
`)
	return b.String()
}
