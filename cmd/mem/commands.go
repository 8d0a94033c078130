package main

import "github.com/urfave/cli/v2"

// group is a section of the help.
type group struct {
	title    string
	commands []*cli.Command
}

// commandGroups returns every command, in the order of the help.
func commandGroups() []group {
	return []group{
		{"Every day", []*cli.Command{
			updateCommand(), showCommand(), askCommand(), searchCommand(), whyCommand(),
			resumeCommand(), viewCommand(), statusCommand(), sessionsCommand(), projectsCommand(), syncCommand(),
		}},
		{"Correcting the memory", []*cli.Command{
			reviewCommand(), pinCommand(), unpinCommand(), retractCommand(), forgetCommand(), historyCommand(),
		}},
		{"Long sessions", []*cli.Command{
			compactCommand(), proxyCommand(), contractCommand(), handoverCommand(),
		}},
		{"Set-up and agents", []*cli.Command{
			installCommand(), uninstallCommand(), initCommand(), doctorCommand(), contextCommand(), recallCommand(),
			exportCommand(), mcpCommand(), hookCommand(), completionCommand(),
		}},
		{"The steps of update, and the store", []*cli.Command{
			ingestCommand(), extractCommand(), synthesizeCommand(), verifyCommand(), rebuildCommand(), repairCommand(),
		}},
	}
}
