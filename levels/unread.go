package levels

import (
	"slices"

	"github.com/mem-engine/mem/memory"
)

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
