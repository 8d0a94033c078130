package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/text"
)

func sessionsCommand() *cli.Command {
	return &cli.Command{
		Name:  "sessions",
		Usage: "list the project's sessions, the latest first",
		Description: `Examples:
  mem sessions
  mem sessions --branch main --limit 5`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "limit", Usage: "list only the latest `N`", DefaultText: "all"},
			&cli.StringFlag{Name: "branch", Usage: "list only those that worked on the branch `NAME`"},
		},
		Action: action(0, 0, runSessions),
	}
}

func runSessions(e *env) error {
	if e.cli.Int("limit") < 0 {
		return usagef("--limit cannot be negative")
	}
	list, total, err := e.ws.Sessions(e.cli.Context, e.cli.String("branch"), e.cli.Int("limit"))
	if err != nil {
		return err
	}
	return e.result(list, func(w io.Writer) { printSessions(w, list, total) })
}

func printSessions(w io.Writer, list []app.Session, total int) {
	if total == 0 {
		fmt.Fprintln(w, "No sessions.")
		return
	}
	printTable(w, "SESSION\tENDED\tAGENT\tBRANCH\tFIRST REQUEST", list, func(s app.Session) string {
		return fmt.Sprintf("%s\t%s\t%s\t%s\t%s", text.Line(s.ID), timeCell(s.Ended), s.Host,
			text.Shorten(text.Line(cmp.Or(s.Branch(), "-")), 24), text.Shorten(s.Title, 60))
	})
	if total > len(list) {
		fmt.Fprintf(w, "and %d older\n", total-len(list))
	}
}
