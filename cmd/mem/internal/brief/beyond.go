package brief

import (
	"context"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Beyond returns the entries of the queries' memories that are true today and
// not in the reader's brief.
func Beyond(ctx context.Context, ws *app.Workspace, mode store.Mode, reader Reader) ([]levels.EntryView, error) {
	m, err := Gather(ctx, ws, mode, reader)
	if err != nil {
		return nil, err
	}
	given := lists.Set(lists.Map(m.Entries, func(entry levels.EntryView) string { return entry.ID }))
	for _, omission := range m.Write(ws.Config.Context.Bytes).LeftOut {
		delete(given, omission.ID)
	}
	for _, pin := range m.Pins {
		given[pin.ID] = true
	}
	rest, err := app.Get(ctx, ws, mode, func(p *levels.Project) (rest Material, _ error) {
		// A model's entry is made of others, in words of its own.
		entries, err := p.Entries("")
		for _, entry := range entries {
			for _, source := range entry.Sources {
				given[source] = given[source] || given[entry.ID()]
			}
		}
		for i := 0; i < len(p.Queries) && err == nil; i++ {
			var views []levels.EntryView
			views, err = fitToGive(p, p.Queries[i].Question.ID)
			rest.Entries = append(rest.Entries, views...)
		}
		return rest, err
	})
	if err != nil {
		return nil, err
	}
	rest.Entries = slices.DeleteFunc(rest.Entries, func(entry levels.EntryView) bool { return given[entry.ID] })
	for i := range rest.Entries {
		rest.Entries[i].Text = redact.Text(rest.Entries[i].Text)
	}
	err = rest.keepTrue(ws, reader)
	return rest.Entries, err
}

// fitToGive returns the entries of a query that an agent may be given unasked. A
// tentative rule or task is often an order for one moment, which must not come back.
func fitToGive(p *levels.Project, id string) ([]levels.EntryView, error) {
	if id == memory.QueryCodeMap || id == memory.QueryTimeline {
		return nil, nil
	}
	view, err := p.Show(id)
	isOrder := id == memory.QueryRules || id == memory.QueryOpenWork
	return slices.DeleteFunc(view.Entries, func(entry levels.EntryView) bool { return entry.Tentative && isOrder }), errs.Except(err, levels.ErrNoMemory)
}
