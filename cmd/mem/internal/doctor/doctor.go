// Package doctor checks a user's set-up, and says what is wrong with it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/spend"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/store"
)

// State is how a check came out.
type State string

// The states.
const (
	OK      State = "ok"
	Warning State = "warning"
	Failed  State = "failed"
)

// Check is one finding.
type Check struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
}

// Report is all the findings. It is OK if none failed.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

func (r *Report) add(name string, state State, format string, args ...any) {
	r.Checks = append(r.Checks, Check{name, state, text.Line(fmt.Sprintf(format, args...))})
	r.OK = r.OK && state != Failed
}

// Examine runs the checks. Only the model's trial costs anything.
func Examine(ctx context.Context, req app.Request) Report {
	r := Report{OK: true}
	req.Wait = 5 * time.Second
	w, err := app.Find(req)
	if err != nil {
		r.add("settings", Failed, "%v", err)
		return r
	}
	if _, err := os.Stat(w.Config.Path); err != nil {
		r.add("settings", OK, "the defaults; `mem init` writes a file")
	} else {
		r.add("settings", OK, "%s", w.Config.Path)
	}
	excludedBy := r.store(ctx, w)
	r.hooks(w)
	r.embeddings(ctx, w)
	if w.Config.Model == nil {
		r.add("model", OK, "no model is set, so the embedded client does the work; `mem init --model PRESET` sets one")
		return r
	}
	r.model(ctx, w)
	for _, folder := range w.Config.Model.Exclude {
		if _, err := os.Stat(w.Config.ResolvePath(folder)); errors.Is(err, os.ErrNotExist) {
			r.add("model", Warning, "model.exclude has %s, which does not exist; check the spelling", folder)
		}
	}
	if excludedBy != "" {
		r.add("model", Warning, "project %s does not use it, since model.exclude has %s", w.Project.Name, excludedBy)
	}
	return r
}

// store checks that the project opens, and returns the folder that keeps it from the model, if any.
func (r *Report) store(ctx context.Context, w *app.Workspace) (excludedBy string) {
	status := app.ModelStatus{ExcludedBy: w.Exclusion()}
	counts, err := app.Get(ctx, w, store.Existing, func(p *levels.Project) (_ store.Counts, err error) {
		if status, err = w.ModelStatus(p); err != nil {
			return store.Counts{}, err
		}
		return p.Store.Counts()
	})
	switch {
	case errors.Is(err, store.ErrNoProject):
		r.add("store", OK, "%s has nothing of project %s yet; run `mem update`", w.Home, w.Project.Name)
	case err != nil:
		r.add("store", Failed, "%v", err)
	default:
		r.add("store", OK, "%s has %s of project %s; `mem verify` checks them all", w.Home, text.Count(counts.Rows, "row"), w.Project.Name)
	}
	return status.ExcludedBy
}

// smallWindow is the size below which the prompt and the memory crowd out the input.
const smallWindow = 8192

func (r *Report) model(ctx context.Context, w *app.Workspace) {
	model, err := w.NewChatModel()
	if err != nil {
		r.add("model", Failed, "%v", err)
		return
	}
	trial, err := model.Try(ctx)
	switch {
	case errors.Is(err, loop.ErrBadReply):
		r.add("model", Failed, "%v; try a larger instruction-tuned model, or another model.protocol", err)
		return
	case err != nil:
		r.add("model", Failed, "%v", err)
		return
	}
	r.add("model", OK, "%s (%s) answered in %v, for %d tokens", model.Name, trial.Kind, trial.Took.Round(time.Millisecond), spend.Tokens(trial.Usage))
	if !trial.Found {
		r.add("model", Warning, "its reply was valid but missed a plain rule, so it may make a poorer memory than no model does")
	}

	switch {
	case trial.Window == 0:
		r.add("window", OK, "not known; requests are split if they overflow, or set model.window")
	case trial.Window < smallWindow:
		r.add("window", Warning, "%d tokens, so reading takes many calls; give it %d or more (llama-server -c, OLLAMA_CONTEXT_LENGTH)",
			trial.Window, smallWindow)
	default:
		r.add("window", OK, "%d tokens", trial.Window)
	}
}
