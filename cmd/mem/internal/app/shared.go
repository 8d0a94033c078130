package app

import (
	"github.com/mem-engine/mem/cmd/mem/internal/export"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// ExportAuthorship returns the record of what this machine has exported into the project's checkout.
func (w *Workspace) ExportAuthorship() (export.Authorship, error) {
	checkout, err := w.Checkout()
	return export.Authorship{Home: w.Home, Project: w.Project.Name, Root: checkout.Root}, err
}

// shared returns the lines that others have exported into the checkout.
func (w *Workspace) shared() []levels.SharedEntry {
	authorship, err := w.ExportAuthorship()
	if err != nil {
		return nil
	}
	return authorship.Shared()
}

// searchMode returns how to open the project for a search. Someone who has just
// cloned a team's repository has its shared entries, and no store to search them with.
func (w *Workspace) searchMode() store.Mode {
	if !w.Named && !w.Stored() && len(w.shared()) > 0 {
		return store.Create
	}
	return store.Existing
}
