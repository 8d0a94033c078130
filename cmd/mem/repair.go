package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/store"
)

func repairCommand() *cli.Command {
	return &cli.Command{
		Name:  "repair",
		Usage: "mend a damaged log, and keep all that can be kept",
		Description: `A line with one changed byte is restored exactly. Past that, whole rows and
corrections are kept, and memories that rest on lost ones are taken out for the
next update to make again. A file that loses anything is first copied aside.
A store that verifies is left alone.

Example:
  mem verify || { mem repair && mem update; }`,
		Action: action(0, 0, runRepair),
	}
}

func runRepair(e *env) error {
	repaired, err := store.Repair(e.cli.Context, e.ws.Home, e.ws.Project.Name, e.ws.StoreOptions(store.Existing))
	if err != nil {
		return e.ws.Explain(err)
	}
	return e.result(repaired, func(w io.Writer) {
		if repaired.Faults == 0 {
			fmt.Fprintf(w, "Project %s has no fault, and was left alone.\n", e.ws.Project.Name)
			return
		}
		for _, line := range repaired.Mended {
			fmt.Fprintf(w, "Restored %s\n", line)
		}
		for _, line := range repaired.Lost {
			fmt.Fprintf(w, "Lost what was at %s\n", line)
		}
		if repaired.Runs > 0 {
			fmt.Fprintf(w, "Took out %s that were damaged or rested on what was.\n", text.Count(repaired.Runs, "run"))
		}
		if repaired.Quarantine != "" {
			fmt.Fprintf(w, "The files as they were are in %s\n", repaired.Quarantine)
		}
		fmt.Fprintf(w, "Project %s verifies, with a new index.\n", e.ws.Project.Name)
		if repaired.Runs > 0 || len(repaired.Lost) > 0 {
			fmt.Fprintln(w, "Run `mem update` to read again what your transcripts still hold, and to make the memory again.")
		}
	})
}
