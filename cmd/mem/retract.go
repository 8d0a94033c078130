package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
)

func retractCommand() *cli.Command {
	return &cli.Command{
		Name: "retract", ArgsUsage: "ENTRY",
		Usage: "take a wrong entry out of the memory",
		Description: `What has been read so far never brings it back, though saying it again can. Its
evidence stays searchable; "mem forget" erases that. To undo it, pin the entry.

Examples:
  mem retract 3fa9c1d0`,
		Action: action(1, 1, runRetract),
	}
}

func runRetract(e *env) error {
	return e.withProject(func(p *levels.Project) error {
		entries, err := p.Retract(e.cli.Context, e.cli.Args().First())
		if err != nil {
			return err
		}
		return e.say(entries, "Retracted:\n"+render.Entries(entries))
	})
}
