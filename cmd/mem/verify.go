package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/store"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:  "verify",
		Usage: "prove that every line leads back to its evidence",
		Description: `Checks the logs, their hashes, the graph of memories and the index. It changes
nothing, gives each fault's place and remedy, and exits 1 on any.

Example:
  mem verify`,
		Action: action(0, 0, runVerify),
	}
}

func runVerify(e *env) error {
	report, err := store.Verify(e.cli.Context, e.ws.Home, e.ws.Project.Name, e.ws.StoreOptions(store.Existing))
	if err != nil {
		return e.ws.Explain(err)
	}
	if err := e.result(report, func(w io.Writer) { printReport(w, report) }); err != nil || report.OK {
		return err
	}
	faults := 0
	for _, invariant := range report.Invariants {
		faults += len(invariant.Faults)
	}
	return fmt.Errorf("project %s has %s", e.ws.Project.Name, text.Count(faults, "fault"))
}

func printReport(w io.Writer, report store.Report) {
	for _, invariant := range report.Invariants {
		verdict := "ok"
		if !invariant.OK {
			verdict = "FAIL"
		}
		fmt.Fprintf(w, "%-4s %2d  %s\n", verdict, invariant.Number, invariant.Name)
		for i, fault := range invariant.Faults {
			place := fault.File
			if fault.Line > 0 {
				place = fmt.Sprintf("%s:%d", place, fault.Line)
			}
			fmt.Fprintf(w, "         %s: %s\n", place, fault.Message)
			if i+1 == len(invariant.Faults) || invariant.Faults[i+1].Remedy != fault.Remedy {
				fmt.Fprintf(w, "         remedy: %s\n", fault.Remedy)
			}
		}
	}
	for _, note := range report.Notes {
		fmt.Fprintf(w, "note: %s\n", note)
	}
	fmt.Fprintf(w, "Checked %s, %s and %s.\n",
		text.Count(report.Runs, "run"), text.Count(report.Rows, "row"), text.Count(report.Memories, "memory"))
}
