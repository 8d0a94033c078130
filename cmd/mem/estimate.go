package main

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/mem-engine/mem/cmd/mem/internal/spend"
	"github.com/mem-engine/mem/cmd/mem/internal/workspace"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// dryRunUpdate is `mem update --dry-run`.
func (e *env) dryRunUpdate() error {
	options := levels.EstimateOptions{Synthesize: true}
	if e.cli.Bool("all") {
		return e.dryRunAll(options)
	}
	var err error
	options.Paths, err = e.inputPaths()
	if _, none := errors.AsType[*workspace.NoTranscriptsError](err); err != nil && (!none || !e.ws.Stored()) {
		return err
	}
	if e.cli.Bool("git") {
		checkout, err := e.ws.Checkout()
		if err != nil {
			return err
		}
		options.Repo = checkout.Root
	}
	return e.dryRun(options)
}

// dryRun prints what the work would spend, under the command's flags.
func (e *env) dryRun(options levels.EstimateOptions) (err error) {
	if options.ExtractOptions, err = extractOptions(e.cli); err != nil {
		return err
	}
	estimate, err := e.ws.Estimate(e.cli.Context, options)
	if err != nil {
		return err
	}
	return e.result(estimate, func(w io.Writer) { printEstimate(w, estimate) })
}

func (e *env) dryRunAll(options levels.EstimateOptions) (err error) {
	if options.ExtractOptions, err = extractOptions(e.cli); err != nil {
		return err
	}
	estimates, err := e.ws.EstimateAll(e.cli.Context, options)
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

func printEstimate(w io.Writer, e workspace.Estimate) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MEMORY\tENGINE\tROWS\tCALLS\tTOKENS")
	for _, q := range e.Queries {
		engine := q.Engine
		if q.Rereads {
			engine += " (re-reads)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", q.QueryID, engine, text.Number(q.Rows), q.Calls, text.Number(spend.Tokens(q.Usage)))
	}
	if e.Synthesis.Calls > 0 {
		fmt.Fprintf(table, "(project)\tmodel\t-\t%d\t%s\n", e.Synthesis.Calls, text.Number(spend.Tokens(e.Synthesis)))
	}
	_ = table.Flush() // it writes to memory

	if e.Model == "" {
		fmt.Fprintf(w, "\nProject %s uses no model, so this would take 0 calls and 0 tokens.\n", e.Project)
		return
	}
	fmt.Fprintf(w, "\nEstimate for %s on project %s: about %s.\nNothing was sent or stored.\n", e.Model, e.Project, describeUsage(e.Usage))
	if e.RunCap > 0 && spend.Tokens(e.Usage) > e.RunCap {
		fmt.Fprintf(w, "A run stops at %s tokens (model.max_run_tokens), and the next carries on. --since DATE reads less.\n", text.Number(e.RunCap))
	}
}
