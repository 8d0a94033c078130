package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/spend"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// announce says what a model is about to read, if it starts from the beginning.
func (e *env) announce(p *levels.Project, options levels.ExtractOptions) error {
	if p.Model == nil {
		return nil
	}
	estimate, err := p.Estimate(e.cli.Context, levels.EstimateOptions{ExtractOptions: options})
	if err != nil {
		return err
	}
	var first, again []string
	var usage memory.Usage
	for _, q := range estimate.Queries {
		if q.First && q.Calls > 0 {
			first, usage = append(first, q.QueryID), usage.Add(q.Usage)
		}
		if q.Rereads && q.Calls > 0 {
			again = append(again, q.QueryID)
		}
	}
	switch {
	case again != nil:
		e.notef("%s will re-read the history for %s, and replace what the embedded client made: about %s.",
			p.Model.Name, strings.Join(again, ", "), describeUsage(usage))
	case first != nil:
		e.notef("%s will read the history for %s: about %s.", p.Model.Name, strings.Join(first, ", "), describeUsage(usage))
	}
	return nil
}

// printModelStatus is the model's part of `mem status`. It is empty if none is set or was lately used.
func printModelStatus(w io.Writer, s app.ModelStatus) {
	switch {
	case s.Name == "" && s.Month.Calls == 0:
		return
	case s.Name == "":
		fmt.Fprintln(w, "\nModel: none")
	case s.ExcludedBy != "":
		fmt.Fprintf(w, "\nModel: %s, but not for this project, since model.exclude has %s\n", s.Name, s.ExcludedBy)
	case s.Background:
		fmt.Fprintf(w, "\nModel: %s, also in the updates that hooks start, once enough is new\n", s.Name)
	default:
		fmt.Fprintf(w, "\nModel: %s. Hooks do not use it, so its memories change only when you run `mem update`.\n", s.Name)
	}
	fmt.Fprintf(w, "Spent on this project in 30 days: %s\n", describeUsage(s.Month))
	fmt.Fprintf(w, "Spent on all projects today: %s\n", describeDay(s.Report))
}

func describeDay(r spend.Report) string {
	day := describeUsage(r.Today)
	if r.DayCap > 0 {
		day += ", of a cap of " + text.Number(r.DayCap)
	}
	if r.Capped {
		day += ". The cap is reached: the model rests until midnight, unless you raise model.max_day_tokens."
	}
	return day
}

func describeUsage(u memory.Usage) string {
	return fmt.Sprintf("%s and %s tokens (%s in, %s out)",
		text.Count(u.Calls, "call"), text.Number(spend.Tokens(u)), text.Number(u.InputTokens), text.Number(u.OutputTokens))
}
