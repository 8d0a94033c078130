package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Target is what the user named to forget. One field is set.
type Target struct{ Text, Session, Source string }

// Erasure is what an erasure takes away.
type Erasure struct {
	Rows        int      `json:"rows"`
	Sources     []string `json:"sources"`
	Memories    int      `json:"memories"`
	Answers     int      `json:"answers"`
	Summaries   int      `json:"summaries"`
	Pins        int      `json:"pins"`
	Retractions int      `json:"retractions"`

	// Detail is the store's own account of it.
	Detail store.Erasure `json:"-"`
	// Samples are the first rows and the pins, a line each, without a text that is to go.
	Samples []string `json:"-"`
}

// Forget erases a target from the project, if confirm accepts what would go.
func (w *Workspace) Forget(ctx context.Context, target Target, confirm func(Erasure) error) (Erasure, error) {
	selection, marks := store.Selection{Text: target.Text}, forgotten.New(target.Text)
	planned, err := Get(ctx, w, store.Existing, func(p *levels.Project) (_ Erasure, err error) {
		if target.Session != "" {
			selection, err = p.SelectSession(ctx, target.Session)
		} else if target.Source != "" {
			selection, err = p.SelectSource(ctx, target.Source)
		}
		if err != nil {
			return Erasure{}, err
		}
		erasure, err := p.Store.PlanErasure(ctx, selection)
		if err != nil {
			return Erasure{}, err
		}
		rows, err := p.Store.ReadRows(erasure.Rows[:min(len(erasure.Rows), maxSamples)])
		return describeErasure(erasure, rows, marks), err
	})
	if err != nil {
		return Erasure{}, err
	}
	if err := confirm(planned); err != nil {
		return Erasure{}, err
	}
	erasure, err := store.Erase(ctx, w.Home, w.Project.Name, selection, w.StoreOptions(store.Existing))
	return describeErasure(erasure, nil, marks), err
}

const maxSamples = 5

func describeErasure(erasure store.Erasure, samples []memory.Row, marks forgotten.Marks) Erasure {
	e := Erasure{
		Rows: len(erasure.Rows), Memories: erasure.Memories, Answers: erasure.Answers, Summaries: erasure.Summaries,
		Sources: lists.Sorted(lists.Map(erasure.Rows, func(row store.RowInfo) string { return row.Source })),
		Detail:  erasure,
	}
	for _, row := range samples {
		e.Samples = append(e.Samples, fmt.Sprintf("%s:%d %s: %s", marks.Scrub(row.Source), row.Line, row.Role, excerpt(marks.Scrub(row.Text))))
	}
	for _, c := range erasure.Corrections {
		switch c.Kind {
		case log.Pin:
			e.Pins++
			e.Samples = append(e.Samples, "pin: "+excerpt(marks.Scrub(c.Entry.Text)))
		case log.Retract:
			e.Retractions++
		}
	}
	return e
}

// excerpt returns a line of s, from a little before the first thing that was scrubbed.
func excerpt(s string) string {
	const lead, width = 30, 90
	s = text.Line(s)
	if before, _, found := strings.Cut(s, forgotten.Placeholder); found {
		if runes := []rune(before); len(runes) > lead {
			s = "…" + s[len(string(runes[:len(runes)-lead])):]
		}
	}
	return text.Shorten(s, width)
}

// String lists what goes, as in "2 rows from 1 file, 8 memories and 1 pin". It is empty if nothing does.
func (e Erasure) String() string {
	var parts []string
	if e.Rows > 0 {
		parts = append(parts, text.Count(e.Rows, "row")+" from "+text.Count(len(e.Sources), "source"))
	}
	for _, part := range []struct {
		n    int
		noun string
	}{{e.Memories, "memory"}, {e.Answers, "saved answer"}, {e.Summaries, "compaction run"}, {e.Pins, "pin"}, {e.Retractions, "retracted entry"}} {
		if part.n > 0 {
			parts = append(parts, text.Count(part.n, part.noun))
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}
