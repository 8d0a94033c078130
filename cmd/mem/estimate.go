package main

import (
	"fmt"
	"io"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/spend"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// dryRun prints what the work would spend.
func (e *env) dryRun(options levels.EstimateOptions) error {
	if e.cli.Bool("git") {
		checkout, err := e.ws.Checkout()
		if err != nil {
			return err
		}
		options.Repo = checkout.Root
	}
	estimate, err := e.ws.Estimate(e.cli.Context, options)
	if err != nil {
		return err
	}
	return e.result(estimate, func(w io.Writer) { printEstimate(w, estimate) })
}

func (e *env) dryRunAll(options levels.EstimateOptions) error {
	estimates, err := e.ws.EstimateAll(e.cli.Context, options, e.cli.Bool("git"))
	if err != nil {
		return err
	}
	return e.result(estimates, func(w io.Writer) {
		var total memory.Usage
		for _, estimate := range estimates {
			fmt.Fprintf(w, "%s: %s\n", estimate.Project, describeUsage(estimate.Usage))
			total = total.Add(estimate.Usage)
		}
		fmt.Fprintf(w, "Estimate for all: about %s. Nothing was sent or stored.\n", describeUsage(total))
	})
}

func printEstimate(w io.Writer, e app.Estimate) {
	var lines []string
	for _, q := range e.Queries {
		if q.Rereads {
			q.Engine += " (re-reads)"
		}
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%d\t%s", q.QueryID, q.Engine, text.Number(q.Rows), q.Calls, text.Number(spend.Tokens(q.Usage))))
	}
	if e.Synthesis.Calls > 0 {
		lines = append(lines, fmt.Sprintf("(project)\tmodel\t-\t%d\t%s", e.Synthesis.Calls, text.Number(spend.Tokens(e.Synthesis))))
	}
	printTable(w, "MEMORY\tENGINE\tROWS\tCALLS\tTOKENS", lines, func(line string) string { return line })

	if e.Model == "" {
		fmt.Fprintf(w, "\nProject %s uses no model, so this would take 0 calls and 0 tokens.\n", e.Project)
		return
	}
	fmt.Fprintf(w, "\nEstimate for %s on project %s: about %s.\nNothing was sent or stored.\n", e.Model, e.Project, describeUsage(e.Usage))
	if e.RunCap > 0 && spend.Tokens(e.Usage) > e.RunCap {
		fmt.Fprintf(w, "A run stops at %s tokens (model.max_run_tokens), and the next carries on. --since DATE reads less.\n", text.Number(e.RunCap))
	}
}
