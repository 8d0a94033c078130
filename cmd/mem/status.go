package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/hook"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:  "status",
		Usage: "say what is stored, stale, failed and spent",
		Description: `Example:
  mem status --json | jq '.queries[] | select(.state != "current")'`,
		Action: plainAction(0, 0, runStatus),
	}
}

// statusReport is all that status prints.
type statusReport struct {
	levels.Status
	Model        app.ModelStatus `json:"model"`
	HookFailures []hook.Failure  `json:"hook_failures"`
	// Error says why the rest could not be found out.
	Error string `json:"error,omitempty"`
}

// runStatus prints the hooks' failures whatever else goes wrong, since bad
// settings and a broken store are among their causes.
func runStatus(e *env) error {
	home, err := config.Home()
	if err != nil {
		return err
	}
	report := statusReport{Status: levels.Status{Queries: []levels.MemoryStatus{}}, HookFailures: hook.Failures(home)}
	failure := e.fillStatus(&report)
	empty := errors.Is(failure, store.ErrNoProject)
	if empty {
		report.Project, report.Synthesis.State, failure = e.ws.Project.Name, levels.Missing, nil
	} else if failure != nil {
		report.Error = failure.Error()
	}
	return errors.Join(failure, e.result(report, func(w io.Writer) {
		if empty {
			fmt.Fprintf(w, "Project %s: nothing is stored yet. `mem update` reads its transcripts.\n", report.Project)
		} else if failure == nil {
			printStatus(w, report.Status)
			printModelStatus(w, report.Model)
		}
		for i, f := range report.HookFailures {
			if i == 0 {
				fmt.Fprintln(w, "\nHooks:")
			}
			fmt.Fprintf(w, "- %s\n", f)
		}
	}))
}

func (e *env) fillStatus(report *statusReport) error {
	if err := e.find(); err != nil {
		return err
	}
	return e.withProject(func(p *levels.Project) error {
		// A model that cannot be used, for want of its key say, is no reason to say nothing.
		if err := e.ws.UseModel(p); err != nil {
			e.warnf("%v", err)
		}
		status, err := p.Status()
		if err != nil {
			return err
		}
		report.Status = status
		report.Model, err = e.ws.ModelStatus(p)
		return err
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

	printTable(w, "\nMEMORY\tSTATE\tENTRIES\tUNREAD ROWS\tMADE BY\tUPDATED", memories, func(m levels.MemoryStatus) string {
		return fmt.Sprintf("%s\t%s\t%d\t%d\t%s\t%s", m.QueryID, m.State, m.Entries, m.UnreadRows, cmp.Or(m.MadeBy, "-"), timeCell(m.Updated))
	})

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
