// Package levels is what each level feeds the loop: it ingests transcripts as
// rows, extracts a level 1 memory for each standing query, and synthesizes
// those into the project's level 2 memory. Every memory is made by [loop.RunLoop].
//
// [Project.Update] does all three, and [Project.Add] takes messages that are in no file.
package levels

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// The sizes, in characters, that a zero setting stands for.
const (
	DefaultChunkChars     = 18_000
	DefaultQueryChars     = 4_000
	DefaultSynthesisChars = 6_000
)

// Project is a store together with what is asked of it. Only Store is required.
type Project struct {
	Store *store.Store
	// Queries are the standing queries, in any order. Nil means [DefaultQueries].
	Queries   []Query
	Synthesis Synthesis
	// Model answers the queries that are not embedded. Nil leaves all to the embedded client.
	Model *Model
	// KeepModelWork leaves a memory that a model made as it is, where the
	// embedded client would otherwise replace it.
	KeepModelWork bool
	// ChunkChars is the size of the chunks that a model is sent.
	ChunkChars int
	// Shared, if set, returns the entries of other people's memories.
	Shared func() []SharedEntry
	// Embedder lets searches and questions go by meaning. Nil leaves them to words.
	Embedder store.Embedder
	// Progress is told of long work, perhaps from several goroutines at once.
	Progress func(Progress)
}

// Query is a standing question.
type Query struct {
	Question memory.Question
	// Embedded keeps the query in code even when there is a model.
	Embedded bool
	// Chars is the size of its memory.
	Chars int
}

// Synthesis describes the project's level 2 memory.
type Synthesis struct {
	Question string
	// Needs lists the queries that must be read before the embedded client ends
	// the run. Nil means all but the code map and the timeline.
	Needs []string
	Chars int
}

// Model is a client that costs time or money. Each of its turns is logged before
// the next, so that none is paid for twice.
type Model struct {
	// Client must be safe for concurrent use if Parallel is above 1.
	Client loop.Client
	// Name is recorded with each run.
	Name string
	// Parallel is the number of queries that run at once.
	Parallel int
	// Sieve sends a default query only the passages that may bear on it, when
	// its unread rows do not fit one chunk.
	Sieve bool
	// Overhead is the tokens that each call costs beyond its prompt, for estimates.
	Overhead int
	// Fit, if set, returns the largest chunk that fits the model's window beside
	// a memory of the given size, or zero if that is unknown.
	Fit func(ctx context.Context, memoryChars int) int
}

// Progress says how far a step has got.
type Progress struct {
	// Step is "ingest", "extract", "synthesize" or "embed".
	Step        string
	Done, Total int
}

func (p *Project) report(step string, done, total int) {
	if p.Progress != nil {
		p.Progress(Progress{step, done, total})
	}
}

// queries returns the named standing queries, or all if none is named, in the
// order that synthesis reads them: by id, bytewise.
func (p *Project) queries(ids ...string) ([]Query, error) {
	queries := slices.Clone(p.Queries)
	if queries == nil {
		queries = DefaultQueries()
	}
	slices.SortFunc(queries, func(a, b Query) int { return cmp.Compare(a.Question.ID, b.Question.ID) })
	for i, query := range queries {
		if err := log.CheckName(query.Question.ID); err != nil {
			return nil, fmt.Errorf("query id %w", err)
		}
		if i > 0 && query.Question.ID == queries[i-1].Question.ID {
			return nil, fmt.Errorf("two queries have the id %q", query.Question.ID)
		}
		queries[i].Chars = cmp.Or(query.Chars, DefaultQueryChars)
	}
	if unknown := lists.Without(ids, queryIDs(queries)); len(unknown) > 0 {
		return nil, &UnknownQueryError{ID: unknown[0], Known: queryIDs(queries)}
	}
	return lists.Filter(queries, func(q Query) bool { return len(ids) == 0 || slices.Contains(ids, q.Question.ID) }), nil
}

// engine returns who answers a query.
func (p *Project) engine(query Query) string {
	if p.Model == nil || query.Embedded {
		return log.Embedded
	}
	return log.Model
}

// currentRun returns the run that made a query's memory: the latest to complete
// for its present question. It is the zero run if there is none.
func (p *Project) currentRun(query Query) (store.Run, error) {
	return p.Store.LastRun(store.RunFilter{Stream: query.Question.ID, QuestionSum: memory.Digest(query.Question.Text), Done: true})
}

// storedRows returns the number of the last row of the last ingest that
// finished. The rows of an interrupted one wait until another finishes.
func (p *Project) storedRows() (int, error) {
	run, err := p.Store.LastRun(store.RunFilter{Stream: log.Evidence, Done: true})
	return run.Position, err
}

func queryIDs(queries []Query) []string {
	return lists.Map(queries, func(query Query) string { return query.Question.ID })
}
