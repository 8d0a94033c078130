package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// modelOffer is a host's own program, as the model that would write the memory.
type modelOffer struct {
	host  *host.Host
	model config.Model
}

// offeredModel returns the offer that install makes, or nil if it makes none. With
// --model, whatever stands in the way is an error, before anything is changed.
func (e *env) offeredModel() (*modelOffer, error) {
	h, set, wanted := host.Named(strings.ToLower(e.cli.Args().First())), e.ws.Config.Model, e.cli.Bool("model")
	asks := isTerminal(os.Stdin) && !e.cli.Bool("yes") && !e.cli.Bool("dry-run") && set == nil
	if h == nil || !wanted && !asks {
		return nil, nil
	}
	model, err := config.Preset(h.Name, "")
	switch {
	case err != nil:
		err = usagef("%s cannot serve as the model; install without --model, and see `mem init --help` for those that can", h.Title)
	case set != nil && set.Program() != h.Name:
		err = usagef("%s sets the model %s already; install without --model to keep it", e.ws.Config.Path, app.ModelName(set))
	case set != nil:
		model = *set
	default:
		if _, err = exec.LookPath(h.Name); err != nil {
			err = fmt.Errorf("--model needs the program %s: %w", h.Name, err)
		}
	}
	switch {
	case err == nil:
		return &modelOffer{h, model}, nil
	case wanted:
		return nil, err
	}
	return nil, nil
}

// acceptModel says what the offer would send and spend, and asks unless --model
// has answered. On a yes it sets the model, for hooks too, and reports true.
func (e *env) acceptModel(offer *modelOffer, out *installed) (bool, error) {
	if offer == nil {
		return false, nil
	}
	usage, scope, err := e.estimateOffer(offer)
	if err != nil {
		return false, err
	}
	out.Estimate = &usage
	e.progress.clear()
	fmt.Fprintf(os.Stderr, `
%[1]s can write the memory; by itself, mem only quotes. It would be sent passages
of your sessions, whichever agent they were with, under your own login and with secrets redacted.
  Estimate for %[2]s: about %[3]s.
  After that it runs in the background, in any project, once enough is new.
`, offer.host.Title, text.Printable(scope), describeUsage(usage))
	if out.DryRun {
		return false, nil
	}
	if !e.cli.Bool("model") && !e.confirm("Let "+offer.host.Title+" write the memory?", defaultNo, os.Stdin) {
		e.notef("No model is used. `mem install %s --model` changes that.", offer.host.Name)
		return false, nil
	}

	path := e.ws.Config.Path
	if _, err := config.Create(path); err != nil {
		return false, err
	}
	if err := config.AddBackgroundModel(path, offer.model); err != nil {
		return false, err
	}
	out.Model = app.ModelName(&offer.model)
	e.notef("%s now sets the model %s, with model.background on.", path, out.Model)
	return true, e.find()
}

// modelReadsAll reports whether the model is to read every project now, and not only this one.
func (e *env) modelReadsAll() bool { return e.cli.Bool("yes") && !e.cli.Bool("repo") }

// estimateOffer returns what the model would spend now, and on what.
func (e *env) estimateOffer(offer *modelOffer) (usage memory.Usage, scope string, err error) {
	ws, options := *e.ws, levels.EstimateOptions{Synthesize: true}
	ws.Config.Model = &offer.model
	if e.modelReadsAll() {
		estimates, err := ws.EstimateAll(e.cli.Context, options, false)
		for _, estimate := range estimates {
			usage = usage.Add(estimate.Usage)
		}
		return usage, text.Count(len(estimates), "project"), err
	}
	scope = "project " + ws.Project.Name
	found, err := ws.Transcripts(e.cli.Context)
	if options.Paths = found.Paths(); err != nil || len(options.Paths) == 0 && !ws.Stored() {
		return usage, scope, err
	}
	estimate, err := ws.Estimate(e.cli.Context, options)
	return estimate.Usage, scope, errs.Except(err, levels.ErrNothingUsable)
}

// writeWithModel has the model read what the estimate was for, which is stored by now.
func (e *env) writeWithModel() (err error) {
	switch {
	case e.modelReadsAll():
		_, err = e.ws.UpdateAll(e.cli.Context, app.UpdateOptions{})
	case e.ws.Stored():
		_, err = e.ws.Update(e.cli.Context, nil, app.UpdateOptions{})
	}
	if err != nil {
		return fmt.Errorf("the model did not finish, and will be tried again after the next session: %w", err)
	}
	return nil
}
