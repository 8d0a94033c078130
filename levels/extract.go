package levels

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// ExtractOptions narrow an extraction. The zero value reads all that is unread.
type ExtractOptions struct {
	// Queries are the ids of the queries to run. Empty means all.
	Queries []string
	// Since passes over the unread rows that are older, for good.
	Since time.Time
	// Whole has the embedded client make each of its memories from all the rows in
	// one run, unless it was so made. In a synced project every machine then has the same.
	Whole bool
}

// Extraction is what one query's runs did.
type Extraction struct {
	QueryID string `json:"query_id"`
	Engine  string `json:"engine"`
	// RunID is the last of the runs, and empty if nothing was unread.
	RunID string `json:"run_id"`
	Turns int    `json:"turns"`
	// Memory is the sha of the query's memory.
	Memory memory.SHA `json:"memory"`
	// Dropped counts the entries that were refused for lack of evidence.
	Dropped int          `json:"dropped"`
	Usage   memory.Usage `json:"usage"`
}

// Extract runs the loop, for each query, over the rows that it has not read. A
// query that fails keeps its place, and the error names it.
func (p *Project) Extract(ctx context.Context, options ExtractOptions) ([]Extraction, error) {
	return p.extract(ctx, options, nil)
}

// extract uses up the tallies that were read ahead.
func (p *Project) extract(ctx context.Context, options ExtractOptions, ahead tallies) ([]Extraction, error) {
	queries, err := p.queries(options.Queries...)
	if err != nil {
		return nil, err
	}
	e := &extractor{Project: p, whole: options.Whole, ahead: ahead}
	defer e.unlock()
	// Every process takes the locks in the same order, so none can deadlock.
	for _, query := range queries {
		writer, err := p.Store.Lock(ctx, query.Question.ID)
		if err != nil {
			return nil, err
		}
		e.tasks = append(e.tasks, &task{query: query, writer: writer,
			report: Extraction{QueryID: query.Question.ID, Engine: p.engine(query)}})
	}
	if e.planner, err = p.newPlanner(options.Since); err != nil {
		return nil, err
	}
	if e.conditions, err = p.conditions(); err != nil {
		return nil, err
	}
	if e.exclude, err = p.exclusion(); err != nil {
		return nil, err
	}
	if e.disowned, err = p.Store.Disowned(); err != nil {
		return nil, err
	}

	// A query needs a second round when the first only finished an interrupted run.
	for jobs := e.plan(ctx); len(jobs) > 0; jobs = e.plan(ctx) {
		e.run(ctx, jobs)
	}

	reports, errs := make([]Extraction, len(e.tasks)), make([]error, len(e.tasks))
	for i, t := range e.tasks {
		if reports[i] = t.report; t.err != nil {
			errs[i] = fmt.Errorf("query %s: %w", t.query.Question.ID, t.err)
		}
	}
	return reports, errors.Join(errs...)
}

// extractor is one call of Extract.
type extractor struct {
	*Project
	planner    *planner
	whole      bool
	conditions conditions
	exclude    func(memory.Entry) bool
	disowned   map[memory.SHA]bool
	tasks      []*task
	ahead      tallies

	chunksDone  atomic.Int64
	chunksTotal int
}

// task is a query, locked, and what has come of it so far.
type task struct {
	query  Query
	writer *store.Writer
	report Extraction
	err    error
}

// job is one planned run.
type job struct {
	*task
	feed
	pos    position
	spec   loop.Spec
	header *log.Run
}

func (e *extractor) unlock() {
	for _, t := range e.tasks {
		_ = t.writer.Close() // each commit has reported its own error
	}
}

// plan returns the next run of each query that needs one, in groups that read the same chunks.
func (e *extractor) plan(ctx context.Context) [][]*job {
	var groups [][]*job
	for _, t := range e.tasks {
		if t.err != nil {
			continue
		}
		j := &job{task: t}
		if j.pos, t.err = e.position(t.query); t.err != nil {
			continue
		}
		due := e.due(j.pos, e.planner.stored)
		if t.report.Memory = j.pos.current.Memory; !due {
			due, t.err = e.mustStartAfresh(j.pos)
		}
		if due && t.err == nil {
			groups, t.err = e.schedule(ctx, j, groups)
		}
	}
	return groups
}

// schedule fills in a job and adds it to its group.
func (e *extractor) schedule(ctx context.Context, j *job, groups [][]*job) ([][]*job, error) {
	start := j.pos.start()
	set, err := e.planner.nextSet(ctx, j.pos)
	if err != nil {
		return groups, err
	}
	var carried, disowned int
	if j.pos.engine == log.Embedded {
		if carried, disowned, err = e.placeEmbedded(j.pos, &set); err != nil {
			return groups, err
		} else if carried == 0 {
			start = ""
			e.Store.FoldOnClose(ctx)
		}
	}
	j.spec = querySpec(j.query, e.exclude)
	if j.spec.Start, err = e.Store.Memory(start); err != nil {
		return groups, err
	}
	if j.feed, err = e.planner.next(j.pos, set, j.spec.Start); err != nil {
		return groups, err
	}

	group := slices.IndexFunc(groups, func(g []*job) bool {
		return j.pos.engine == log.Embedded && g[0].pos.engine == log.Embedded && g[0].set == j.set
	})
	if group < 0 {
		group, groups = len(groups), append(groups, nil)
	}
	j.header = e.runHeader(j.spec, j.pos.engine, j.ids)
	j.header.Key, j.header.Rows, j.header.Reads, j.header.Excerpts = j.pos.key, j.set, j.reads, j.excerpts
	j.header.Carried, j.header.Disowned, j.header.Exclusions = carried, disowned, e.conditions.exclusions
	e.chunksTotal += len(j.chunks)
	groups[group] = append(groups[group], j)
	return groups, nil
}

// querySpec describes a run of level 1. The exit gate is off, because "all the
// X" needs all the input.
func querySpec(query Query, exclude func(memory.Entry) bool) loop.Spec {
	return loop.Spec{Level: memory.L1, Question: query.Question, Budget: query.Chars, Parents: loop.Cited, Exclude: exclude}
}

// run does the jobs side by side: the embedded ones all at once, and a model's within its limit.
func (e *extractor) run(ctx context.Context, groups [][]*job) {
	var running sync.WaitGroup
	var paid []*job
	for _, group := range groups {
		if group[0].pos.engine == log.Model {
			paid = append(paid, group...)
			continue
		}
		branches, pump := tee(e.readChunks(group[0].chunks), len(group))
		running.Go(pump)
		for i, j := range group {
			running.Go(func() {
				defer branches[i].close()
				j.err = beside.Catch(func() error { return e.runEmbedded(ctx, j, branches[i].inputs) })
			})
		}
	}
	e.runPaid(ctx, paid)
	running.Wait()
}

// execute logs a job's run, and adds it to the query's report. Each turn is reported as progress, and has no disowned row.
func (e *extractor) execute(ctx context.Context, j *job, inputs iter.Seq2[loop.Input, error], client loop.Client) error {
	client = withoutDisowned(client, e.disowned)
	counted := clientFunc(func(ctx context.Context, req loop.Request) (loop.Reply, error) {
		e.report("extract", int(e.chunksDone.Load()), e.chunksTotal)
		defer e.chunksDone.Add(1)
		return client.Step(ctx, req)
	})
	result, err := logRun(ctx, j.writer.Commit, j.header, j.spec, inputs, counted)
	j.report.RunID = j.header.ID
	j.report.Turns += result.Turns
	j.report.Dropped += result.Dropped
	j.report.Usage = j.report.Usage.Add(result.Usage)
	return err
}
