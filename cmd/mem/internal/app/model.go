package app

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/cmd/mem/internal/spend"
	"github.com/mem-engine/mem/levels"
)

// allowedModel returns the configured model for one run, under the caps. It is nil if
// none is set, or if model.exclude covers the project or any of the given places,
// which are where the text to be sent came from. It contacts nothing.
func (w *Workspace) allowedModel(places ...string) (*ChatModel, error) {
	if w.Config.Model == nil || w.Exclusion(places...) != "" {
		return nil, nil
	}
	return w.NewChatModel()
}

// UseModel gives the project the configured model, if it may have one. Each call
// starts a run, as the caps count them.
func (w *Workspace) UseModel(p *levels.Project) error {
	places, err := w.places(p)
	if err != nil {
		return err
	}
	model, err := w.allowedModel(places...)
	if model != nil && err == nil {
		p.Model = model.gated(model)
	}
	return err
}

// places returns where a project's rows came from, if that can matter.
func (w *Workspace) places(p *levels.Project) ([]string, error) {
	if w.Config.Model == nil || len(w.Config.Model.Exclude) == 0 {
		return nil, nil
	}
	return p.Store.Places()
}

// Exclusion returns the folder of model.exclude that holds the working folder's
// checkout, another checkout of its project or one of the places, or else "".
func (w *Workspace) Exclusion(places ...string) string {
	if w.Config.Model == nil || len(w.Config.Model.Exclude) == 0 {
		return ""
	}
	var paths []string
	for _, place := range slices.Concat(places, w.Project.Folders, []string{w.Project.Root}) {
		if absolute, err := filepath.Abs(place); err == nil && place != "" {
			paths = append(paths, absolute, project.Physical(absolute))
			// A worktree may lie outside the folder of its repository.
			if info, err := os.Stat(absolute); err == nil && info.IsDir() {
				paths = append(paths, cmp.Or(project.RootOf(absolute), absolute))
			}
		}
	}
	for _, folder := range w.Config.Model.Exclude {
		written := w.Config.ResolvePath(folder)
		physical := project.Physical(written)
		if slices.ContainsFunc(paths, func(path string) bool { return project.Within(path, written) || project.Within(path, physical) }) {
			return folder
		}
	}
	return ""
}

// ModelStatus is the model that a project uses, and what has been spent.
type ModelStatus struct {
	// Name is empty if no model is set.
	Name string `json:"name"`
	// ExcludedBy is the folder of model.exclude that keeps the project from the model.
	ExcludedBy string `json:"excluded_by"`
	Background bool   `json:"background"`
	spend.Report
}

// ModelStatus reports on the model. It contacts nothing.
func (w *Workspace) ModelStatus(p *levels.Project) (ModelStatus, error) {
	places, err := w.places(p)
	if err != nil {
		return ModelStatus{}, err
	}
	status, dayCap := ModelStatus{ExcludedBy: w.Exclusion(places...)}, 0
	if m := w.Config.Model; m != nil {
		status.Name, status.Background = ModelName(m), m.Background
		_, dayCap = m.Caps()
	}
	status.Report, err = w.account().Report(w.Project.Name, dayCap)
	return status, err
}
