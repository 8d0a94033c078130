package levels

import (
	"errors"
	"slices"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Entries returns the entries that [Project.Show] would, and none if there is no
// memory yet. It is quicker, since it does not look up where their evidence is.
// The project's begin with the rules that a model has still to read.
func (p *Project) Entries(queryID string) ([]memory.Entry, error) {
	run, err := p.shownRun(queryID)
	if err != nil {
		return nil, err
	}
	m, memoryErr := p.Store.Memory(run.Memory)
	if queryID == "" && memoryErr == nil {
		var recent memory.Memory
		recent, memoryErr = p.newRules()
		m.Entries = append(recent.Entries, m.Entries...)
	}
	retractions, retractionsErr := p.corrections(log.Retract)
	// Finding rewordings is slow, and the run has already left out those of earlier retractions.
	started, named := log.RunTime(run.ID), map[string]bool{}
	for _, entry := range m.Entries {
		for _, id := range append([]string{entry.ID()}, entry.Sources...) {
			named[id] = true
		}
	}
	exclude, excludeErr := p.exclusionBy(slices.DeleteFunc(retractions, func(r log.Correction) bool {
		return r.Time.Before(started) && !named[r.Target]
	}))
	if err := errors.Join(memoryErr, retractionsErr, excludeErr); err != nil {
		return nil, err
	}
	if exclude != nil {
		return slices.DeleteFunc(m.Entries, exclude), nil
	}
	return m.Entries, nil
}

// UnreadQuery is a query whose memory is no part of the project's.
type UnreadQuery struct {
	memory.Question
	// Needed says that the synthesis is not complete without it.
	Needed bool
}

// Unread returns the queries that the exit gate kept the last synthesis from
// reading. Before the first synthesis that is all of them.
func (p *Project) Unread() ([]UnreadQuery, error) {
	queries, err := p.queries()
	if err != nil {
		return nil, err
	}
	run, err := p.shownRun("")
	needs := p.synthesisQuestion(queries).Needs
	var unread []UnreadQuery
	for _, query := range queries[min(run.Turns, len(queries)):] {
		unread = append(unread, UnreadQuery{query.Question, slices.Contains(needs, query.Question.ID)})
	}
	return unread, err
}
