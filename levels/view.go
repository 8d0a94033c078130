package levels

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// View is a memory as it is shown: without what was retracted, and with the
// place of each piece of evidence. Its JSON form is the one that mem prints.
type View struct {
	SHA   memory.SHA   `json:"sha"`
	Level memory.Level `json:"level"`
	// QueryID is nil at level 2.
	QueryID  *string      `json:"query_id"`
	Question string       `json:"question"`
	Parents  []memory.SHA `json:"parents"`
	Entries  []EntryView  `json:"entries"`
	// Pins are shown with the project's memory, and are no part of its node.
	Pins []Pin `json:"pins"`
}

// EntryView is an entry as it is shown.
type EntryView struct {
	ID   string    `json:"id"`
	Text string    `json:"text"`
	Date time.Time `json:"date,omitzero"`
	// Topic is the query that the entry answers.
	Topic    string     `json:"topic,omitempty"`
	Sessions int        `json:"sessions,omitempty"`
	Evidence []Evidence `json:"evidence"`
	// Tentative marks a level 1 entry that is not sure enough for the project's memory.
	Tentative bool `json:"tentative,omitempty"`
}

// Evidence is a row that an entry rests on.
type Evidence struct {
	SHA     memory.SHA  `json:"sha"`
	Source  string      `json:"source"`
	Line    int         `json:"line"`
	Role    memory.Role `json:"role"`
	Time    time.Time   `json:"time,omitzero"`
	Session string      `json:"session,omitempty"`
	Branch  string      `json:"branch,omitempty"`
}

// Show returns a query's memory, or with an empty id the project's. If that has
// not been made, and there are no pins to show either, the error is [ErrNoMemory].
func (p *Project) Show(queryID string) (View, error) {
	run, err := p.shownRun(queryID)
	if err != nil {
		return View{}, err
	}
	if run.ID == "" && queryID != "" {
		return View{}, fmt.Errorf("query %s: %w", queryID, ErrNoMemory)
	} else if run.ID == "" {
		view, err := p.viewOf(memory.Memory{Level: memory.L2})
		if err == nil && len(view.Pins) == 0 {
			err = ErrNoMemory
		}
		return view, err
	}
	return p.view(run.Memory)
}

func (p *Project) shownRun(queryID string) (store.Run, error) {
	if queryID == "" {
		return p.Store.LastRun(store.RunFilter{Stream: log.Synthesis, Done: true})
	}
	queries, err := p.queries(queryID)
	if err != nil {
		return store.Run{}, err
	}
	return p.currentRun(queries[0])
}

func (p *Project) view(sha memory.SHA) (View, error) {
	m, err := p.Store.Memory(sha)
	if err != nil {
		return View{}, err
	}
	return p.viewOf(m)
}

func (p *Project) viewOf(m memory.Memory) (View, error) {
	exclude, err := p.exclusion()
	if err != nil {
		return View{}, err
	}
	if exclude != nil {
		m.Entries = slices.DeleteFunc(slices.Clone(m.Entries), exclude)
	}
	view := View{SHA: m.SHA, Level: m.Level, Question: m.Question.Text, Parents: append([]memory.SHA{}, m.Parents...), Pins: []Pin{}}
	if m.Question.ID != "" {
		view.QueryID = &m.Question.ID
	} else if view.Pins, err = p.Pins(); err != nil {
		return View{}, err
	}
	view.Entries, err = p.entryViews(m.Entries, m.Question.ID)
	return view, err
}

// entryViews finds the evidence of entries. Those without a topic get the one given.
func (p *Project) entryViews(entries []memory.Entry, topic string) ([]EntryView, error) {
	rows, err := p.Store.RowsBySHA(lists.FlatMap(entries, func(entry memory.Entry) []memory.SHA { return entry.Evidence }))
	if err != nil {
		return nil, err
	}
	places := lists.By(lists.Map(rows, evidenceOf), func(e Evidence) memory.SHA { return e.SHA })

	views := make([]EntryView, len(entries))
	for i, entry := range entries {
		views[i] = EntryView{entry.ID(), entry.Text, entry.Date, cmp.Or(entry.Topic, topic), entry.Sessions, []Evidence{}, entry.Tentative}
		for _, sha := range entry.Evidence {
			if place, ok := places[sha]; ok {
				views[i].Evidence = append(views[i].Evidence, place)
			}
		}
	}
	return views, nil
}

func evidenceOf(r store.RowInfo) Evidence {
	return Evidence{r.SHA, r.Source, r.Line, r.Role, r.Time, r.Session, r.Branch}
}
