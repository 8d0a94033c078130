// Package viewer makes the web page of a project: its memories, the
// conversations behind them, and the runs that made them. The page is one file
// that loads nothing.
package viewer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// page is all that the template is given. Every string in it is plain text.
type page struct {
	levels.Status
	Written time.Time
	Pins    []pin
	// Topics hold the entries of the project's memory.
	Topics []topic
	// Answers are the level 1 memories.
	Answers []answer
	Streams []stream
}

// pin has a way down only if its text is an entry's too.
type pin struct {
	entry
	Global bool
}

type topic struct {
	ID      string
	Entries []entry
}

type answer struct {
	levels.MemoryStatus
	Question string
	Entries  []entry
	// Unread says that the exit gate fired before the project's memory took this one in.
	Unread bool
}

// Unread returns the queries that the project's memory left unread.
func (pg page) Unread() []answer {
	return lists.Filter(pg.Answers, func(a answer) bool { return a.Unread })
}

// gatherer reads a page from a project.
type gatherer struct {
	project *levels.Project
	// queryOf is a cache: most level 1 memories are an input of several runs.
	queryOf map[memory.SHA]string
}

func gather(ctx context.Context, p *levels.Project) (page, error) {
	g := gatherer{project: p, queryOf: map[memory.SHA]string{}}
	status, err := p.Status()
	if err != nil {
		return page{}, err
	}
	pg := page{Status: status, Written: time.Now()}
	unread, err := g.unreadQueries()
	if err != nil {
		return pg, err
	}
	for _, query := range status.Queries {
		a, err := g.answer(query)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return pg, err
		}
		a.Unread = slices.Contains(unread, query.QueryID)
		pg.Answers = append(pg.Answers, a)
	}
	if err := g.addMemory(&pg); err != nil {
		return pg, err
	}
	pg.Streams, err = g.streams(ctx, status.Queries)
	return pg, err
}

// show returns a memory, which is empty if it has not been made. The status says that it has not.
func (g *gatherer) show(queryID string) (levels.View, error) {
	view, err := g.project.Show(queryID)
	return view, errs.Except(err, levels.ErrNoMemory)
}

func (g *gatherer) answer(query levels.MemoryStatus) (answer, error) {
	view, err := g.show(query.QueryID)
	if err != nil {
		return answer{}, err
	}
	if query.QueryID == memory.QueryTimeline {
		slices.SortStableFunc(view.Entries, func(a, b levels.EntryView) int { return b.Date.Compare(a.Date) })
	}
	entries, err := g.entries(view, "entry-"+query.QueryID, nil)
	return answer{MemoryStatus: query, Question: view.Question, Entries: entries}, err
}

// addMemory adds the pins and the project's memory to a page that has its answers.
func (g *gatherer) addMemory(pg *page) error {
	view, err := g.show("")
	if err != nil {
		return err
	}
	entries, err := g.entries(view, "entry", pg.Answers)
	if err != nil {
		return err
	}
	for _, p := range view.Pins {
		pinned := entry{Sources: sources(pg.Answers, []string{p.ID}, "")}
		if at := slices.IndexFunc(entries, func(e entry) bool { return e.ID == p.ID }); at >= 0 {
			pinned = entries[at]
			entries = slices.Delete(entries, at, at+1)
		}
		pinned.EntryView, pinned.Anchor = levels.EntryView{ID: p.ID, Text: p.Text, Date: p.Time}, "entry-"+p.ID
		pg.Pins = append(pg.Pins, pin{pinned, p.Global})
	}
	pg.Topics = byTopic(entries)
	return nil
}

// byTopic groups entries in order of query id. What has no topic goes last.
func byTopic(entries []entry) []topic {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(cmp.Or(a.Topic, "\xff"), cmp.Or(b.Topic, "\xff")) })
	var topics []topic
	for i, e := range entries {
		if i == 0 || e.Topic != entries[i-1].Topic {
			topics = append(topics, topic{ID: e.Topic})
		}
		last := &topics[len(topics)-1]
		last.Entries = append(last.Entries, e)
	}
	return topics
}
