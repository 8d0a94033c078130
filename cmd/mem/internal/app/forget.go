package app

import (
	"context"
	"errors"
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

	// ModelTurns is about how many calls it takes a model to make the memories again.
	ModelTurns int `json:"-"`
	// Samples are the first rows and the pins, a line each, without a text that is to go.
	Samples []string `json:"-"`
}

// Forgotten is the outcome of [Workspace.Forget].
type Forgotten struct {
	Erasure Erasure
	// Remade says that the memory had to be made again, and was.
	Remade bool
	// Folders are the sync folders that the erasure has reached.
	Folders []Synced
}

// Forget erases a target from the project, if confirm accepts what would go. It then makes the
// memory again, and syncs. The outcome is nil unless the erasure is done, whatever failed after it.
func (w *Workspace) Forget(ctx context.Context, target Target, confirm func(Erasure) error) (*Forgotten, error) {
	marks := forgotten.New(target.Text)
	selection, planned, err := w.planErasure(ctx, target, marks)
	if err != nil {
		return nil, err
	}
	if err := confirm(planned); err != nil {
		return nil, err
	}
	erasure, err := w.erase(ctx, selection)
	if err != nil {
		return nil, err
	}
	outcome := &Forgotten{Erasure: describeErasure(erasure, nil, marks)}
	var remakeErr, syncErr error
	if erasure.Remake {
		if _, err := w.Update(ctx, nil, UpdateOptions{Since: erasure.Since}); err != nil {
			remakeErr = fmt.Errorf("it is erased, but the memory is not made again yet; `mem update` goes on from here: %w", err)
		}
		outcome.Remade = remakeErr == nil
	}
	outcome.Folders, syncErr = w.syncErasure(ctx, outcome.Erasure.Pins > 0)
	return outcome, errors.Join(remakeErr, syncErr)
}

// planErasure returns what a target selects, and what would go with that.
func (w *Workspace) planErasure(ctx context.Context, target Target, marks forgotten.Marks) (store.Selection, Erasure, error) {
	selection := store.Selection{Text: target.Text}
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
	return selection, planned, err
}

const maxSamples = 5

func describeErasure(erasure store.Erasure, samples []memory.Row, marks forgotten.Marks) Erasure {
	e := Erasure{
		Rows: len(erasure.Rows), Memories: erasure.Memories, Answers: erasure.Answers, Summaries: erasure.Summaries,
		Sources:    lists.Sorted(lists.Map(erasure.Rows, func(row store.RowInfo) string { return row.Source })),
		ModelTurns: erasure.ModelTurns,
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
