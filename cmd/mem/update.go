package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func init() { register(updateCommand) }

func updateCommand() *cli.Command {
	return &cli.Command{
		Name: "update", Category: groupEveryday, ArgsUsage: "[PATH...]",
		Usage: "read what is new, and print the project's memory",
		Description: `Runs ingest, extract and synthesize. With no path, it finds this project's
transcripts where the agents keep them.

Examples:
  mem update
  mem update --project shop ~/exports/shop docs/decisions`,
		Flags:  extractFlags(),
		Action: action(0, anyNumber, runUpdate),
	}
}

func runUpdate(e *env) error {
	return e.withProject(store.Create, func(p *levels.Project) error {
		ingested, err := e.ingest(p)
		if err != nil {
			return err
		}
		e.notef("Read %s: %s.", text.Count(ingested.Files, "file"), text.Count(ingested.Rows, "new row"))
		if err := e.useModel(p); err != nil {
			return err
		}
		if _, err := e.extract(p); err != nil {
			return err
		}
		return e.synthesize(p)
	})
}
