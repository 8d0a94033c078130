package levels

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/sieve"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Estimate is what a model would be asked for, to bring a project up to date.
type Estimate struct {
	// Usage is the total, which is zero with no model.
	memory.Usage
	Queries []QueryEstimate `json:"queries"`
	// Synthesis is for a run that the exit gate does not shorten.
	Synthesis memory.Usage `json:"synthesis"`
}

// QueryEstimate is one query's share of an [Estimate].
type QueryEstimate struct {
	QueryID string `json:"query_id"`
	Engine  string `json:"engine"`
	// Rows counts the rows that the engine would be sent.
	Rows int `json:"rows"`
	// First says that a model would read from the start, and Rereads that its
	// memory would then replace one that the embedded client made.
	First   bool `json:"first"`
	Rereads bool `json:"rereads"`
	memory.Usage
}

// What a turn is reckoned at. Transcripts mix prose with code.
const (
	turnPromptTokens = 510
	turnAnswerTokens = 200
	rowFramingTokens = 6
	charsPerToken    = 3.6
)

func (m *Model) turnUsage(chars, rows int) memory.Usage {
	input := m.Overhead + turnPromptTokens + rows*rowFramingTokens + int(float64(chars)/charsPerToken)
	return memory.Usage{Calls: 1, InputTokens: input, OutputTokens: turnAnswerTokens}
}

// EstimateOptions describe the work to be estimated.
type EstimateOptions struct {
	ExtractOptions
	// Paths, and the commit messages of Repo if that is set, would be ingested first.
	Paths []string
	Repo  string
	// Synthesize says that a synthesis would follow.
	Synthesize bool
}

// Estimate reckons what the work would spend. It writes nothing and asks the client nothing.
func (p *Project) Estimate(ctx context.Context, options EstimateOptions) (Estimate, error) {
	queries, queriesErr := p.queries(options.Queries...)
	plans, plansErr := p.newPlanner(options.Since)
	coming, comingErr := p.comingRows(ctx, options.Paths, options.Repo)
	if err := errors.Join(queriesErr, plansErr, comingErr); err != nil {
		return Estimate{}, err
	}
	plans.expect(coming)
	estimate := Estimate{Queries: make([]QueryEstimate, len(queries))}
	unread := false
	for i, query := range queries {
		q, err := plans.estimate(ctx, query)
		if err != nil {
			return Estimate{}, err
		}
		estimate.Queries[i], estimate.Usage, unread = q, estimate.Add(q.Usage), unread || q.Rows > 0
	}
	if !options.Synthesize {
		return estimate, nil
	}
	var err error
	estimate.Synthesis, err = p.estimateSynthesis(unread)
	estimate.Usage = estimate.Add(estimate.Synthesis)
	return estimate, err
}

// comingRows returns the rows that an ingest would add.
func (p *Project) comingRows(ctx context.Context, paths []string, repo string) ([]comingRow, error) {
	if len(paths) == 0 && repo == "" {
		return nil, nil
	}
	sources, found, err := findSources(ctx, repo, paths)
	if err != nil {
		return nil, err
	}
	var coming []comingRow
	seen := map[memory.SHA]bool{}
	for read, stopped := range readAhead(ctx, sources) {
		known, err := p.Store.KnownRows(lists.Map(read.file.Rows, func(row memory.Row) memory.SHA { return row.SHA }))
		if err := errors.Join(stopped, err); err != nil {
			return nil, err
		}
		for _, sha := range known {
			seen[sha] = true
		}
		for _, row := range read.file.Rows {
			if !seen[row.SHA] {
				seen[row.SHA] = true
				coming = append(coming, newComingRow(row))
			}
		}
	}
	if len(seen) > 0 {
		return coming, nil
	}
	errs := []error{ErrNothingUsable}
	for _, problem := range found.Problems {
		errs = append(errs, errors.New(problem.String()))
	}
	return nil, errors.Join(errs...)
}

// comingRow is a row that is not stored yet. Its text is kept only if the sieve would read it.
type comingRow struct {
	info store.RowInfo
	row  memory.Row
}

func newComingRow(row memory.Row) comingRow {
	c := comingRow{row: row, info: store.RowInfo{SHA: row.SHA, Role: row.Role, Time: row.Time, Session: row.Session,
		Chars: utf8.RuneCountInString(row.Text), Closing: row.Closing, Failed: row.Failed}}
	if !(memory.Question{Reads: sieve.Reads()}).Wants(&row) {
		c.row.Text = ""
	}
	return c
}

// estimate reckons the rest of a query's unfinished run, and then a new one.
func (pl *planner) estimate(ctx context.Context, query Query) (QueryEstimate, error) {
	pos, err := pl.position(query)
	q := QueryEstimate{QueryID: query.Question.ID, Engine: pos.engine}
	if err != nil || len(pl.coming) == 0 && !pl.due(pos, pl.stored) {
		return q, err
	}
	start, startErr := pl.Store.Memory(pos.start())
	set, setErr := pl.nextSet(ctx, pos)
	if err := errors.Join(startErr, setErr); err != nil {
		return q, err
	}
	var feeds [2]feed
	if feeds[0], err = pl.next(pos, set, start); err == nil && pos.unfinished() {
		feeds[1], err = pl.feedOf(pos, pl.setAfter(ctx, pos, set.To), start)
	}
	// The memory is taken to grow by a tenth of what is read, until it is full.
	held := memory.Size(start.Entries)
	for _, f := range feeds {
		for i, c := range f.chunks {
			if q.Rows += len(c); pos.engine == log.Model {
				q.Usage, held = q.Add(pl.Model.turnUsage(held+f.chars(i), len(c))), min(held+f.chars(i)/10, query.Chars)
			}
		}
	}
	q.First = pos.engine == log.Model && pos.last.ID == ""
	q.Rereads = q.First && pos.current.Engine == log.Embedded
	return q, err
}

// estimateSynthesis reckons with memories that are two thirds full, since most are still to be made.
func (p *Project) estimateSynthesis(unread bool) (memory.Usage, error) {
	var usage memory.Usage
	queries, err := p.queries()
	if err != nil || p.Model == nil {
		return usage, err
	}
	if !unread {
		if status, err := p.synthesisStatus(); err != nil || status.State == Current {
			return usage, err
		}
	}
	held := 0
	for _, query := range queries {
		chars := query.Chars * 2 / 3
		usage, held = usage.Add(p.Model.turnUsage(held+chars, 0)), min(held+chars/2, DefaultSynthesisChars)
	}
	return usage, nil
}
