package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/workspace"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

func updateCommand() *cli.Command {
	return &cli.Command{
		Name: "update", ArgsUsage: "[PATH...]",
		Usage: "read what is new, and print the project's memory",
		Description: `Runs ingest, extract and synthesize. With no path, it finds this project's
transcripts where the agents keep them.

Examples:
  mem update
  mem update --all
  mem update --project shop ~/exports/shop docs/decisions`,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "update every project that has transcripts on this machine", DisableDefaultText: true},
			gitFlag(),
		}, extractFlags()...),
		Action: action(0, anyNumber, runUpdate),
	}
}

func runUpdate(e *env) error {
	if e.cli.Bool("all") && (e.cli.NArg() > 0 || e.ws.Named) {
		return usagef("--all finds the projects and their transcripts by itself, so it takes no path and no --project")
	}
	if e.cli.Bool("dry-run") {
		return e.dryRunUpdate()
	}
	if e.cli.Bool("all") {
		return runUpdateAll(e)
	}
	paths, err := e.inputPaths()
	// The log outlives the transcripts, and may have rows that a query has not read.
	_, none := errors.AsType[*workspace.NoTranscriptsError](err)
	if none && e.ws.Stored() {
		e.warnf("%v", err)
	} else if err != nil {
		return err
	}
	return e.withProjectFor(paths, func(p *levels.Project) error {
		if !none {
			ingested, err := e.ingest(p, paths)
			if err != nil {
				return err
			}
			e.notef("Read %s: %s.", text.Count(ingested.Files, "file"), text.Count(ingested.Rows, "new row"))
		}
		if err := e.useModel(p); err != nil {
			return err
		}
		if _, err := e.extract(p); err != nil {
			return err
		}
		return e.synthesize(p)
	})
}
