package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name: "why", ArgsUsage: "ENTRY",
		Usage: "show the words that an entry came from, and what it replaced",
		Description: `ENTRY is an id that show, search, ask or history printed, or its first four or
more characters. The id of a row prints that row whole.

Examples:
  mem why 3fa9c1d0`,
		Action: action(1, 1, runWhy),
	}
}

func runWhy(e *env) error {
	return report(e, func(p *levels.Project) (levels.Explanation, error) { return p.Why(e.cli.Args().First()) }, render.Explanation)
}
