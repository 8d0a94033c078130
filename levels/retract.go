package levels

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Retract takes an entry, named by its text or the start of its id, out of both
// levels, and unpins it. The entries that a level 2 entry was made of go with
// it, and all are returned, the named one first. No run makes them again from
// the rows stored so far.
func (p *Project) Retract(ctx context.Context, ref string) ([]EntryView, error) {
	current, err := p.currentOrShared()
	if err != nil {
		return nil, err
	}
	target, err := p.findEntry(ref, current)
	if errors.Is(err, store.ErrNotFound) {
		if pins, _ := p.Pins(); slices.ContainsFunc(pins, func(pin Pin) bool { return names(ref, pin.ID) }) {
			return nil, fmt.Errorf("%q is a pin and no entry; `mem unpin` removes it", ref)
		}
	}
	if err != nil {
		return nil, err
	}
	entries, err := p.retractAll(ctx, withSources(target, current), current)
	if err != nil {
		return nil, err
	}
	if _, err := p.Unpin(ctx, target.id); err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	return p.entryViews(entries, "")
}

// retractAll logs a retraction of each entry that has none yet, and returns them all.
func (p *Project) retractAll(ctx context.Context, targets, current []heldEntry) ([]memory.Entry, error) {
	ingest, ingestErr := p.Store.LastRun(store.RunFilter{Stream: log.Evidence})
	earlier, earlierErr := p.corrections(log.Retract)
	if err := errors.Join(ingestErr, earlierErr); err != nil {
		return nil, err
	}
	entries := lists.Map(targets, func(e heldEntry) memory.Entry { return e.Entry })
	fresh := lists.Filter(targets, func(e heldEntry) bool { return !p.barred(earlier, e.Entry) })
	retractions := lists.Map(fresh, func(e heldEntry) log.Correction { return retraction(e, current, ingest.Position) })
	if len(retractions) == 0 {
		return entries, nil
	}
	return entries, p.correct(ctx, log.Retract, retractions...)
}

// withSources returns an entry and then those that it was made of.
func withSources(entry heldEntry, current []heldEntry) []heldEntry {
	sources := lists.Filter(current, func(e heldEntry) bool { return slices.Contains(entry.Sources, e.id) })
	return distinctEntries(append([]heldEntry{entry}, sources...))
}

// retraction returns the record that retracts an entry. It has the evidence of
// every copy, and spares the other entries that stand on the same rows: the user
// has seen those, and left them. One that quotes the entry whole is not spared.
func retraction(target heldEntry, current []heldEntry, rows int) log.Correction {
	r := log.Correction{Target: target.id, Rows: rows, Entry: memory.Entry{
		Text: target.Text, Date: target.Date, Topic: target.Topic, Evidence: slices.Clone(target.Evidence),
	}}
	for _, e := range current {
		if e.id == target.id {
			r.Entry.Evidence = append(r.Entry.Evidence, e.Evidence...)
		}
	}
	r.Entry.Evidence = lists.Sorted(r.Entry.Evidence)

	r.Spared = lists.Choose(distinctEntries(current), func(e heldEntry) (string, bool) {
		return e.id, sharesEvidence(e.Entry, r.Entry) && !quotes(e.Text, target.Text)
	})
	return r
}
