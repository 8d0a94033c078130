// Package forget turns what the user named into an erasure, and says what it comes to.
package forget

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Target is what the user named. One field is set.
type Target struct{ Text, Session, Source string }

// Job is an erasure that has been worked out, and not yet done.
type Job struct {
	home, project string
	options       store.Options
	selection     store.Selection
}

// Outcome is what an erasure takes away.
type Outcome struct {
	Rows        int      `json:"rows"`
	Sources     []string `json:"sources"`
	Memories    int      `json:"memories"`
	Answers     int      `json:"answers"`
	Summaries   int      `json:"summaries"`
	Pins        int      `json:"pins"`
	Retractions int      `json:"retractions"`

	// Remake, Since and ModelTurns are those of [store.Erasure].
	Remake     bool      `json:"-"`
	Since      time.Time `json:"-"`
	ModelTurns int       `json:"-"`
	// Samples are the first rows and the pins, a line each, without a text that is to go.
	Samples []string `json:"-"`
}

// Plan works out what forgetting the target takes from a project. It changes nothing.
func Plan(ctx context.Context, p *levels.Project, target Target, options store.Options) (job Job, outcome Outcome, err error) {
	job = Job{home: p.Store.Home(), project: p.Store.Project(), options: options}
	switch {
	case target.Session != "":
		job.selection, err = p.SelectSession(ctx, target.Session)
	case target.Source != "":
		job.selection, err = p.SelectSource(ctx, target.Source)
	default:
		job.selection.Text = target.Text
	}
	if err != nil {
		return job, outcome, err
	}
	erasure, err := p.Store.PlanErasure(ctx, job.selection)
	if err != nil {
		return job, outcome, err
	}
	rows, err := p.Store.ReadRows(erasure.Rows[:min(len(erasure.Rows), maxSamples)])
	if err != nil {
		return job, outcome, err
	}
	return job, outcomeOf(erasure, rows, forgotten.New(target.Text)), nil
}

// Run erases. The caller has closed the project's store.
func (j Job) Run(ctx context.Context) (Outcome, error) {
	erasure, err := store.Erase(ctx, j.home, j.project, j.selection, j.options)
	return outcomeOf(erasure, nil, forgotten.New(j.selection.Text)), err
}

const maxSamples = 5

func outcomeOf(erasure store.Erasure, samples []memory.Row, marks forgotten.Marks) Outcome {
	o := Outcome{
		Rows: len(erasure.Rows), Sources: []string{}, Memories: erasure.Memories, Answers: erasure.Answers, Summaries: erasure.Summaries,
		Remake: erasure.Remake, Since: erasure.Since, ModelTurns: erasure.ModelTurns,
	}
	for _, row := range erasure.Rows {
		o.Sources = append(o.Sources, row.Source)
	}
	slices.Sort(o.Sources)
	o.Sources = slices.Compact(o.Sources)
	for _, row := range samples {
		o.Samples = append(o.Samples, fmt.Sprintf("%s:%d %s: %s", marks.Scrub(row.Source), row.Line, row.Role, excerpt(marks.Scrub(row.Text))))
	}
	for _, c := range erasure.Corrections {
		switch c.Kind {
		case log.Pin:
			o.Pins++
			o.Samples = append(o.Samples, "pin: "+excerpt(marks.Scrub(c.Entry.Text)))
		case log.Retract:
			o.Retractions++
		}
	}
	return o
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
func (o Outcome) String() string {
	var parts []string
	if o.Rows > 0 {
		parts = append(parts, text.Count(o.Rows, "row")+" from "+text.Count(len(o.Sources), "source"))
	}
	for _, part := range []struct {
		n    int
		noun string
	}{{o.Memories, "memory"}, {o.Answers, "saved answer"}, {o.Summaries, "compaction run"}, {o.Pins, "pin"}, {o.Retractions, "retracted entry"}} {
		if part.n > 0 {
			parts = append(parts, text.Count(part.n, part.noun))
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}
