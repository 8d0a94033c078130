package app

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/cmd/mem/internal/carryover"
	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Contract returns the checkout's contract file.
func (w *Workspace) Contract() carryover.Contract {
	return carryover.ContractAt(w.Project.Root, w.Config.Compact.Contract)
}

// Handover returns the checkout's handover file.
func (w *Workspace) Handover() carryover.Handover { return carryover.HandoverAt(w.Project.Root) }

// WriteHandover writes the notes, and quotes from a session's rows less all that was forgotten. It returns the text.
func (w *Workspace) WriteHandover(notes carryover.Notes, rows []memory.Row) (string, error) {
	rows = forgotten.All(forgotten.Logged(w.Home, w.Project.Name)).Admit(rows)
	if len(rows) == 0 && notes.IsZero() {
		return "", errors.New("there is no session to hand over; name a transcript, or give --plan, --decision, --lesson or --open")
	}
	text := carryover.Compose(notes, marker.WithoutContract(rows, w.Contract().Path()))
	return text, w.Handover().Write(text)
}

// ModelFor returns the model that may be sent the session read from path, or nil.
func (w *Workspace) ModelFor(path string, session compact.Session) (chat.Model, error) {
	places := []string{path}
	for _, row := range session.Rows() {
		places = lists.AppendNew(places, row.Dir)
	}
	model, err := w.allowedModel(places...)
	if model == nil || err != nil {
		return nil, err
	}
	return model, nil
}

// Compact compacts a session into the project's store, with the project's pins
// and the checkout's contract. A session with nothing to compact does not bring
// a store into being.
func (w *Workspace) Compact(ctx context.Context, session compact.Session, opts compact.Options) (compact.Result, error) {
	var unreadable error
	opts.Contract, unreadable = w.Contract().Read()
	run := func(p *levels.Project) (compact.Result, error) { return p.Compact(ctx, session, opts) }
	result, err := Get(ctx, w, store.Existing, run)
	if errors.Is(err, store.ErrNoProject) {
		if due, dueErr := session.Due(ctx, compact.State{}, opts); due && dueErr == nil {
			result, err = Get(ctx, w, store.Create, run)
		} else {
			result, err = session.Compact(ctx, compact.State{}, opts)
		}
	}
	if unreadable != nil {
		result.Warnings = append(result.Warnings, unreadable)
	}
	return result, err
}
