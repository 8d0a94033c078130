package levels

import (
	"context"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// event is a line of the timeline, with the row that it is named from.
type event struct {
	memory.Entry
	row store.RowInfo
}

// eventsAsked returns, in order of time, what was done in the period that a
// question such as "what did we do on 24 February?" asks about. It reports
// false for any other question.
//
// The timeline's memory holds only the latest events, so the period's own rows are
// read for it again.
func (p *Project) eventsAsked(ctx context.Context, question string, lookedUp *store.Search) (events []event, asked bool, err error) {
	periods := prose.PeriodsAsked(question, time.Now())
	if periods == nil {
		return nil, false, nil
	}
	var rows []store.RowInfo
	for i := 0; i < len(periods) && len(rows) == 0 && err == nil; i++ {
		rows, err = p.Store.Standing(p.Store.RowsDuring(periods[i].Since, periods[i].Until))
	}
	if err != nil {
		return nil, true, err
	}
	slices.SortStableFunc(rows, func(a, b store.RowInfo) int { return a.Time.Compare(b.Time) })
	if events, err = p.timelineOf(ctx, rows); err != nil {
		return nil, true, err
	}
	requests, err := p.firstRequests(rows, events)
	events = slices.DeleteFunc(append(events, requests...), func(e event) bool { return !lookedUp.Allows(e.row) })
	slices.SortStableFunc(events, func(a, b event) int { return a.Date.Compare(b.Date) })
	return events, true, err
}

// timelineOf returns the events that the embedded client finds in rows.
func (p *Project) timelineOf(ctx context.Context, rows []store.RowInfo) (events []event, err error) {
	spec := loop.Spec{Level: memory.L1, Question: memory.Question{ID: memory.QueryTimeline}}
	if spec.Exclude, err = p.exclusion(); err != nil {
		return nil, err
	}
	result, err := loop.RunLoop(ctx, spec, p.readChunks(divide(rows, embeddedChunkChars)), extractive.New(), nil)
	for _, entry := range result.Memory.Entries {
		if at := slices.IndexFunc(rows, func(r store.RowInfo) bool { return r.SHA == entry.Evidence[0] }); at >= 0 {
			events = append(events, event{memory.Entry{Text: entry.Text, Date: entry.Date, Evidence: entry.Evidence[:1]}, rows[at]})
		}
	}
	return events, err
}

// firstRequests returns what the user first asked for in each session that has
// no event, since it changed no file.
func (p *Project) firstRequests(rows []store.RowInfo, events []event) (requests []event, err error) {
	told := lists.Set(lists.Map(events, func(e event) string { return e.row.Session }))
	for _, info := range rows {
		if told[info.Session] || info.Role != memory.RoleUser {
			continue
		}
		read, err := p.Store.ReadRows([]store.RowInfo{info})
		if err != nil {
			return nil, err
		}
		if said := prose.Paragraphs(read[0].Text); len(said) > 0 && prose.ReplyOf(read[0].Text) == prose.Says {
			entry := memory.Entry{Text: text.Shorten(said[0].Text, matchChars/2), Date: info.Time, Evidence: []memory.SHA{info.SHA}}
			requests, told[info.Session] = append(requests, event{entry, info}), true
		}
	}
	return requests, nil
}

func rowsOf(events []event) []store.RowInfo {
	return lists.Map(events, func(e event) store.RowInfo { return e.row })
}
