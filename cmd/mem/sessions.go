package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/sessions"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/store"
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
	p, err := e.ws.OpenFresh(e.cli.Context, e.storeOptions(store.Existing))
	if err != nil {
		return err
	}
	list, total, err := sessions.List(p.Store, e.cli.String("branch"), e.cli.Int("limit"))
	if err = errors.Join(err, p.Store.Close()); err != nil {
		return err
	}
	return e.result(list, func(w io.Writer) { printSessions(w, list, total) })
}

func printSessions(w io.Writer, list []sessions.Session, total int) {
	if total == 0 {
		fmt.Fprintln(w, "No sessions.")
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SESSION\tENDED\tAGENT\tBRANCH\tFIRST REQUEST")
	for _, s := range list {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", text.Line(s.ID), timeCell(s.Ended), s.Host,
			text.Shorten(text.Line(cmp.Or(s.Branch(), "-")), 24), text.Shorten(s.Title, 60))
	}
	_ = table.Flush() // it writes to memory
	if total > len(list) {
		fmt.Fprintf(w, "and %d older\n", total-len(list))
	}
}
