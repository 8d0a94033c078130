package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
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
			&cli.BoolFlag{Name: "all", Usage: "update every project that has transcripts on this machine"},
			gitFlag(),
		}, extractFlags()...),
		Action: action(0, anyNumber, runUpdate),
	}
}

func runUpdate(e *env) error {
	extract, err := extractOptions(e.cli)
	if err != nil {
		return err
	}
	options := app.UpdateOptions{Since: extract.Since, Git: e.cli.Bool("git")}
	if e.cli.Bool("all") {
		return e.updateAll(options, extract)
	}
	paths, err := e.inputPaths()
	// The log outlives the transcripts, and may have rows that a query has not read.
	none := errors.Is(err, errNoTranscripts)
	switch {
	case err != nil && (!none || !e.ws.Stored()):
		return err
	case e.cli.Bool("dry-run"):
		return e.dryRun(levels.EstimateOptions{ExtractOptions: extract, Paths: paths, Synthesize: true})
	case none:
		e.warnf("%v", err)
	}
	options.BeforeExtract = func(p *levels.Project, in levels.Ingested) error {
		if !none {
			e.notef("Read %s: %s.", text.Count(in.Files, "file"), text.Count(in.Rows, "new row"))
		}
		return e.announce(p, extract)
	}
	updated, err := e.ws.Update(e.cli.Context, paths, options)
	if err != nil {
		return err
	}
	return e.printSynthesis(updated.Synthesized)
}

func (e *env) updateAll(options app.UpdateOptions, extract levels.ExtractOptions) error {
	if e.cli.NArg() > 0 || e.ws.Named {
		return usagef("--all finds the projects and their transcripts by itself, so it takes no path and no --project")
	} else if e.cli.Bool("dry-run") {
		return e.dryRunAll(levels.EstimateOptions{ExtractOptions: extract, Synthesize: true})
	}
	options.BeforeExtract = func(p *levels.Project, _ levels.Ingested) error { return e.announce(p, extract) }
	all, failures := e.ws.UpdateAll(e.cli.Context, options)
	if all == nil {
		return failures
	}
	return errors.Join(failures, e.result(all, func(w io.Writer) {
		printTable(w, "PROJECT\tFILES\tNEW ROWS\tENTRIES\tFOLDER", all, func(u app.ProjectUpdate) string {
			entries := fmt.Sprint(u.Entries)
			if u.Error != "" {
				entries = "failed"
			}
			return fmt.Sprintf("%s\t%d\t%d\t%s\t%s", u.Project, u.Files, u.Rows, entries, folderCell(u.Folder, u.Gone))
		})
	}))
}
