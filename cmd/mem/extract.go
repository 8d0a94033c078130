package main

import (
	"fmt"
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

func extractCommand() *cli.Command {
	return &cli.Command{
		Name:  "extract",
		Usage: "answer the standing queries from the rows that they have not read",
		Description: `Each query's answer is its level 1 memory, which "mem show QUERY" prints.

Examples:
  mem extract --query 1-rules
  mem extract --since 30d --dry-run`,
		Flags:  append(extractFlags(), &cli.StringSliceFlag{Name: "query", Usage: "run only the query `ID`; may be repeated"}),
		Action: action(0, 0, runExtract),
	}
}

// extractFlags are those that update has too.
func extractFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "dry-run", Usage: "print the calls and tokens that it would take, and do nothing"},
		&cli.StringFlag{Name: "since", Usage: "pass over unread rows from before `DATE`, for good: 2026-03-14, or an age such as 30d"},
	}
}

func extractOptions(c *cli.Context) (levels.ExtractOptions, error) {
	rows, err := app.Filter{Since: c.String("since")}.Parse()
	if err != nil {
		return levels.ExtractOptions{}, usagef("--%w", err)
	}
	if rows.Since.After(time.Now()) {
		return levels.ExtractOptions{}, usagef("--since %s is in the future, so every row would be passed over", c.String("since"))
	}
	return levels.ExtractOptions{Queries: c.StringSlice("query"), Since: rows.Since}, nil
}

func runExtract(e *env) error {
	options, err := extractOptions(e.cli)
	if err != nil {
		return err
	} else if e.cli.Bool("dry-run") {
		return e.dryRun(levels.EstimateOptions{ExtractOptions: options})
	}
	return e.withModel(func(p *levels.Project) error {
		if err := e.announce(p, options); err != nil {
			return err
		}
		runs, err := p.Extract(e.cli.Context, options)
		for _, run := range runs {
			e.ws.WarnDropped(run.QueryID, run.Dropped)
		}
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
