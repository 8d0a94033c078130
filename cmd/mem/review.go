package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/review"
)

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name: "review", ArgsUsage: "[QUERY]",
		Usage: "go through the entries not yet reviewed: keep, reword, pin or retract",
		Description: `It starts with the rules that you had to repeat and the errors that keep coming
back. Answers are read from standard input, one a line, and each is saved at
once. With --json it only lists the entries.

Examples:
  mem review
  mem review 1-rules
  printf 'keep\nretract\n' | mem review`,
		Action: action(0, 1, runReview),
	}
}

func runReview(e *env) error {
	entries, err := review.Agenda(e.cli.Context, e.ws, e.cli.Args().First())
	if err != nil {
		return err
	}
	if e.cli.Bool("json") {
		return e.printJSON(entries)
	}
	return review.Walk{In: os.Stdin, Echo: !isTerminal(os.Stdin), Print: e.print, Workspace: e.ws}.Run(e.cli.Context, entries)
}
