package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/backstory"
	"github.com/mem-engine/mem/levels"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name: "why", ArgsUsage: "FILE | COMMIT | ENTRY",
		Usage: "show the words behind an entry, or the requests behind a file or a commit",
		Description: `ENTRY is an id that show, search, ask or history printed, or its first four or
more characters. The id of a row prints that row whole. For a file or a commit it
gives the requests that led to the edits, with their decisions and pitfalls.

Examples:
  mem why 3fa9c1d0
  mem why src/cart/total.ts
  mem why HEAD~2`,
		Action: action(1, 1, runWhy),
	}
}

func runWhy(e *env) error {
	return e.withProject(func(p *levels.Project) error {
		result, human, err := backstory.Why(e.ws, p, e.cli.Args().First())
		if err != nil {
			return err
		}
		return e.say(result, human)
	})
}
