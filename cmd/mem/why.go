package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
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
	return e.withProject(store.Existing, func(p *levels.Project) error {
		why, err := p.Why(e.cli.Args().First())
		if err != nil {
			return err
		}
		return e.result(why, func(w io.Writer) { fmt.Fprint(w, render.Explanation(why)) })
	})
}
