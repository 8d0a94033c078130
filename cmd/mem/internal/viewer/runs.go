package viewer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// maxRuns is how many runs of a stream are drawn. Hooks add one with every session.
const maxRuns = 10

// stream is the runs that made one memory, or one kind of memory.
type stream struct {
	ID, Title string
	Latest    run
	// Earlier has the newest first, and Omitted counts those that are older still.
	Earlier []run
	Omitted int
}

type run struct {
	store.Run
	Started time.Time
	// Question is set where a stream's runs each have their own.
	Question  string
	ModelName string
	Error     string
	Chart     chart
}

// Ending says how the run ended.
func (r run) Ending() string {
	switch r.Reason {
	case log.ExitGate:
		return "ended by the exit gate"
	case log.BadReply:
		return "failed on a bad reply"
	case "":
		return "unfinished"
	}
	return string(r.Reason)
}

// streams returns those streams of the loop that have a run.
func (g *gatherer) streams(ctx context.Context, queries []levels.MemoryStatus) ([]stream, error) {
	all := []stream{{ID: log.Synthesis, Title: "Project memory"}}
	for _, query := range queries {
		all = append(all, stream{ID: query.QueryID, Title: render.Title(query.QueryID)})
	}
	all = append(all, stream{ID: log.Ask, Title: "Questions asked"}, stream{ID: log.Sessions, Title: "Compactions"})
	for i := range all {
		if err := cmp.Or(ctx.Err(), g.addRuns(&all[i])); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(all, func(s stream) bool { return s.Latest.ID == "" }), nil
}

func (g *gatherer) addRuns(s *stream) error {
	stored, err := g.project.Store.Runs(store.RunFilter{Stream: s.ID})
	// A run with no engine is not one of the loop: it only saves a compaction's state.
	stored = slices.DeleteFunc(stored, func(r store.Run) bool { return r.Engine == "" })
	if err != nil || len(stored) == 0 {
		return err
	}
	s.Omitted = max(len(stored)-maxRuns, 0)
	slices.Reverse(stored)
	runs, err := lists.Try(stored[:len(stored)-s.Omitted], g.run)
	if err != nil {
		return err
	}
	s.Latest, s.Earlier = runs[0], runs[1:]
	return nil
}

func (g *gatherer) run(stored store.Run) (run, error) {
	records, err := g.project.Store.Records(stored)
	if err != nil {
		return run{}, err
	}
	header := records[0].Run
	r := run{Run: stored, Started: log.RunTime(stored.ID), ModelName: header.ModelName}
	var turns []log.Turn
	for _, record := range records {
		if record.Turn != nil {
			turns = append(turns, *record.Turn)
		} else if record.End != nil {
			r.Error = record.End.Error
		}
	}
	var names []string
	switch stored.Stream {
	case log.Ask:
		r.Question = header.Question
	case log.Synthesis:
		names, err = g.queriesOf(header.Inputs)
	}
	r.Chart = newChart(header, turns, names)
	return r, err
}

// unreadQueries returns the queries that the last synthesis did not read.
func (g *gatherer) unreadQueries() ([]string, error) {
	last, err := g.project.Store.LastRun(store.RunFilter{Stream: log.Synthesis, Done: true})
	if err != nil || last.ID == "" {
		return nil, err
	}
	header, err := g.project.Store.Header(last)
	if err != nil {
		return nil, err
	}
	return g.queriesOf(header.Inputs[min(last.Turns, len(header.Inputs)):])
}

// queriesOf returns the query id of each level 1 memory, and "" for one that was erased.
func (g *gatherer) queriesOf(memories []memory.SHA) ([]string, error) {
	return lists.Try(memories, func(sha memory.SHA) (string, error) {
		if id, ok := g.queryOf[sha]; ok {
			return id, nil
		}
		m, err := g.project.Store.Memory(sha)
		g.queryOf[sha] = m.Question.ID
		return m.Question.ID, errs.Except(err, store.ErrNotFound)
	})
}
