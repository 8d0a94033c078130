package brief

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// bestOfUnread is how many entries are taken from a needed query that the
// synthesis did not get to.
const bestOfUnread = 8

// Gather reads the material for a reader's brief. A
// project with no store has only the global pins. With an error, the material
// is what could still be had.
func Gather(ctx context.Context, ws *app.Workspace, mode store.Mode, reader Reader) (Material, error) {
	if reader.Patience > 0 {
		CheckNames(ctx, ws, reader.Patience)
	}
	m, err := app.Get(ctx, ws, mode, func(p *levels.Project) (m Material, _ error) {
		err := errors.Join(m.readMemory(p), m.readLatest(p.Store, ws.Branch(), reader.Session))
		return m, err
	})
	if m.Project = ws.Project.Name; err != nil && len(m.Pins) == 0 {
		var pinsErr error
		if m.Pins, pinsErr = ws.Global().Pins(ctx, store.Existing); errors.Is(err, store.ErrNoProject) {
			return m, pinsErr
		}
	}
	m.Command = Command(ws)
	return m, errors.Join(err, m.keepTrue(ws, reader))
}

func (m *Material) readMemory(p *levels.Project) error {
	var pinsErr error
	m.Pins, pinsErr = p.Pins()
	entries, entriesErr := p.Entries("")
	unread, unreadErr := p.Unread()
	errs := []error{pinsErr, entriesErr, unreadErr}
	for _, query := range unread {
		if !query.Needed {
			m.NotShown = append(m.NotShown, query.ID)
			continue
		}
		answer, err := p.Entries(query.ID)
		answer = slices.DeleteFunc(answer, func(entry memory.Entry) bool { return entry.Tentative })
		if errs = append(errs, err); len(answer) > bestOfUnread {
			answer, m.NotShown = answer[:bestOfUnread], append(m.NotShown, query.ID)
		}
		for _, entry := range answer {
			entry.Topic = query.ID
			entries = append(entries, entry)
		}
	}
	return errors.Join(append(errs, m.addViews(p.Store, entries))...)
}

// addViews adds the entries that are not pinned. Of their evidence it looks up
// only the branch, and only where that matters.
func (m *Material) addViews(st *store.Store, entries []memory.Entry) error {
	bound := lists.Filter(entries, func(entry memory.Entry) bool { return boundToBranch(entry.Topic) })
	branches, err := st.Branches(lists.FlatMap(bound, func(entry memory.Entry) []memory.SHA { return entry.Evidence }))
	for _, entry := range entries {
		// An earlier release knew fewer secrets.
		view := levels.EntryView{ID: entry.ID(), Text: redact.Text(entry.Text), Date: entry.Date, Topic: entry.Topic, Sessions: entry.Sessions}
		for _, sha := range entry.Evidence {
			view.Evidence = append(view.Evidence, levels.Evidence{SHA: sha, Branch: branches[sha]})
		}
		if !slices.ContainsFunc(m.Pins, func(pin levels.Pin) bool { return pin.ID == view.ID }) {
			m.Entries = append(m.Entries, view)
		}
	}
	return err
}

func (m *Material) readLatest(st *store.Store, branch, except string) error {
	latest, err := app.LatestSession(st, branch, except)
	if err != nil {
		return errs.Except(err, app.ErrNoSession)
	}
	m.Pointers = append(m.Pointers, fmt.Sprintf("The latest session (“%s”) was with %s. `mem resume %s` says where it left off.",
		redact.Text(latest.Title), latest.Describe(time.Now()), latest.ID))
	return nil
}

// keepTrue moves to LeftOut the entries that do not hold in the checkout today.
func (m *Material) keepTrue(ws *app.Workspace, reader Reader) error {
	checkout, err := ws.Checkout()
	if err != nil || len(m.Entries) == 0 {
		return err
	}
	t, err := look(ws, checkout, reader, m.Entries)
	m.Entries = slices.DeleteFunc(m.Entries, func(entry levels.EntryView) bool {
		reason := t.objection(entry)
		if reason != "" {
			m.LeftOut = append(m.LeftOut, Omission{entry.ID, entry.Text, reason})
		}
		return reason != ""
	})
	return err
}
