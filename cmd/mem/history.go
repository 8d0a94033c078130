package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
)

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", ArgsUsage: "[QUERY]",
		Usage: "list what entered and left the memory, the latest first",
		Description: `Examples:
  mem history
  mem history --limit 0 1-rules`,
		Flags:  []cli.Flag{&cli.IntFlag{Name: "limit", Value: 200, Usage: "print at most `N` changes; 0 is all"}},
		Action: action(0, 1, runHistory),
	}
}

func runHistory(e *env) error {
	limit := e.cli.Int("limit")
	if limit < 0 {
		return usagef("--limit cannot be negative")
	}
	return e.withProject(func(p *levels.Project) error {
		events, err := p.History(e.cli.Args().First(), limit)
		if err != nil {
			return err
		}
		if limit > 0 && len(events) == limit {
			defer e.notef("These are the latest %d changes; --limit 0 prints all.", limit)
		}
		return e.say(events, render.History(events))
	})
}
