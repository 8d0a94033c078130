package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func init() { register(statusCommand) }

func statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Category: groupEveryday,
		Usage: "say what is stored, stale, failed and spent",
		Description: `Example:
  mem status --json | jq '.queries[] | select(.state != "current")'`,
		Action: action(0, 0, runStatus),
	}
}

func runStatus(e *env) error {
	return e.withProject(store.Existing, func(p *levels.Project) error {
		if err := e.useModel(p); err != nil {
			return err
		}
		status, err := p.Status()
		if err != nil {
			return err
		}
		return e.result(status, func(w io.Writer) { printStatus(w, status) })
	})
}

func printStatus(w io.Writer, s levels.Status) {
	fmt.Fprintf(w, "Project %s: %s from %s in %s\n", s.Project,
		text.Count(s.Rows, "row"), text.Count(s.Sessions, "session"), text.Count(s.Sources, "file"))
	if s.IngestUnfinished {
		fmt.Fprintln(w, "The last ingest has not finished; its rows are read after the next one that does.")
	}
	s.Synthesis.QueryID = "(project)"
	memories := append(s.Queries, s.Synthesis)

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nMEMORY\tSTATE\tENTRIES\tUNREAD ROWS\tMADE BY\tUPDATED")
	for _, m := range memories {
		updated := "-"
		if !m.Updated.IsZero() {
			updated = m.Updated.Local().Format("2006-01-02 15:04")
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\t%s\n", m.QueryID, m.State, m.Entries, m.UnreadRows, cmp.Or(m.MadeBy, "-"), updated)
	}
	_ = table.Flush() // it writes to memory

	for _, m := range memories {
		if m.Error != "" {
			fmt.Fprintf(w, "\n%s failed: %s\n", m.QueryID, m.Error)
		}
		for _, c := range m.SetAside {
			fmt.Fprintf(w, "\n%s: chunk %s (%s from %s:%d) is set aside, since the model failed on it in two runs\n",
				m.QueryID, c.ID.Short(), text.Count(c.Rows, "row"), c.Source, c.Line)
		}
	}
}
