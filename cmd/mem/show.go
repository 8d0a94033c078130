package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", ArgsUsage: "[QUERY]",
		Usage: "print the project's memory, or one query's",
		Description: `Examples:
  mem show
  mem show 7-timeline`,
		Action: action(0, 1, runShow),
	}
}

func runShow(e *env) error {
	view, err := e.ws.Show(e.cli.Context, e.cli.Args().First())
	if err != nil {
		return err
	}
	return e.say(view, render.Memory(e.ws.Project.Name, view))
}
