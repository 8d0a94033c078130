package levels

import (
	"cmp"
	"context"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Unreviewed returns the entries that the user has neither kept nor pinned, those
// from the most sessions first. With an empty query id they are those of every
// memory but the code map and the timeline, which are counted and hold no opinion.
// Tentative entries are returned only for a query that is named, and come last.
func (p *Project) Unreviewed(queryID string) ([]EntryView, error) {
	if queryID != "" {
		if _, err := p.queries(queryID); err != nil {
			return nil, err
		}
	}
	settled, err := p.Settled()
	if err != nil {
		return nil, err
	}
	current, err := p.currentEntries()
	if err != nil {
		return nil, err
	}
	var entries []memory.Entry
	for _, e := range current {
		wanted := e.Topic == queryID || queryID == "" && !e.Tentative && e.Topic != memory.QueryCodeMap && e.Topic != memory.QueryTimeline
		if wanted && !settled[e.id] {
			settled[e.id] = true
			entries = append(entries, e.Entry)
		}
	}

	views, err := p.entryViews(entries, "")
	for i, view := range views {
		sessions := lists.Set(lists.Map(view.Evidence, func(e Evidence) string { return e.Session }))
		views[i].Sessions = max(view.Sessions, len(sessions))
	}
	slices.SortStableFunc(views, func(a, b EntryView) int {
		if a.Tentative == b.Tentative {
			return cmp.Compare(b.Sessions, a.Sessions)
		} else if a.Tentative {
			return 1
		}
		return -1
	})
	return views, err
}

// Settled returns the ids of the entries that were kept or pinned.
func (p *Project) Settled() (map[string]bool, error) {
	reviews, err := p.corrections(log.Review)
	if err != nil {
		return nil, err
	}
	pins, err := p.Pins()
	ids := lists.Set(lists.Map(reviews, func(review log.Correction) string { return review.Target }))
	for _, pin := range pins {
		ids[pin.ID] = true
	}
	return ids, err
}

// Keep records that the user has reviewed the entry with that id, and wants it as it is.
func (p *Project) Keep(ctx context.Context, id string) error {
	return p.correct(ctx, log.Review, log.Correction{Target: id})
}

// Reword pins the user's own wording in place of an entry, which is retracted.
func (p *Project) Reword(ctx context.Context, id, text string) (Pin, error) {
	// The pin comes first, so that a failure between the two loses nothing.
	pin, err := p.Pin(ctx, text)
	if err == nil && pin.ID != id {
		_, err = p.Retract(ctx, id)
	}
	return pin, err
}
