package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func init() { register(extractCommand) }

func extractCommand() *cli.Command {
	return &cli.Command{
		Name: "extract", Category: groupSteps,
		Usage: "answer the standing queries from the rows that they have not read",
		Description: `Each query's answer is its level 1 memory, which "mem show QUERY" prints.

Example:
  mem extract --query 1-rules`,
		Flags:  append(extractFlags(), &cli.StringSliceFlag{Name: "query", Usage: "run only the query `ID`; may be repeated"}),
		Action: action(0, 0, runExtract),
	}
}

// extractFlags are those that update has too.
func extractFlags() []cli.Flag { return nil }

func runExtract(e *env) error {
	return e.withProject(store.Existing, func(p *levels.Project) error {
		if err := e.useModel(p); err != nil {
			return err
		}
		runs, err := e.extract(p)
		if err != nil {
			return err
		}
		return e.result(runs, func(w io.Writer) {
			for _, run := range runs {
				if run.RunID == "" {
					fmt.Fprintf(w, "%s: up to date\n", run.QueryID)
				} else {
					fmt.Fprintf(w, "%s: read %s (%s)\n", run.QueryID, text.Count(run.Turns, "chunk"), run.Engine)
				}
			}
		})
	})
}

func (e *env) extract(p *levels.Project) ([]levels.Extraction, error) {
	runs, err := p.Extract(e.cli.Context, levels.ExtractOptions{Queries: e.cli.StringSlice("query")})
	for _, run := range runs {
		if run.Dropped > 0 {
			e.warnf("%s: dropped %s that the evidence did not bear out", run.QueryID, text.Count(run.Dropped, "entry"))
		}
	}
	return runs, err
}
