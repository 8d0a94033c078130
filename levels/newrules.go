package levels

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// A model may be waiting, away or capped, and a rule must not wait with it. So
// the embedded client reads for rules the rows that the project's memory does not
// cover yet, and what it finds is shown with that memory until it does.

// newRulesQuestion differs from the query's own, so that no node is in two streams.
const newRulesQuestion = "Which rules has the user given since the model last read?"

// findNewRules logs a run over the rows that are not covered, unless there is one.
func (p *Project) findNewRules(ctx context.Context) (err error) {
	queries, err := p.queries(memory.QueryRules)
	if _, none := errors.AsType[*UnknownQueryError](err); none || p.Model == nil && !p.KeepModelWork {
		return nil
	} else if err != nil {
		return err
	}
	covered, coveredErr := p.rulesCovered()
	stored, storedErr := p.storedRows()
	if err := errors.Join(coveredErr, storedErr); err != nil || covered >= stored {
		return err
	}
	writer, err := p.Store.Lock(ctx, log.NewRules)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()

	set := log.RowSet{From: covered, To: stored, ChunkChars: embeddedChunkChars}
	disowned, disownedErr := p.Store.Disowned()
	key := memory.Digest(strconv.Itoa(covered), strconv.Itoa(stored), strconv.Itoa(len(disowned)), extractive.Version)
	last, lastErr := p.Store.LastRun(store.RunFilter{Stream: log.NewRules, Done: true})
	if err := errors.Join(disownedErr, lastErr); err != nil || last.Key == key {
		return err
	}
	chunks, chunksErr := p.planChunks(set, nil)
	exclude, excludeErr := p.exclusion()
	if err := errors.Join(chunksErr, excludeErr); err != nil {
		return err
	}
	spec := querySpec(queries[0], exclude)
	spec.Question.Text = newRulesQuestion
	header := p.runHeader(spec, log.Embedded, chunkIDs(chunks))
	header.Key, header.Rows = key, set
	_, err = logRun(ctx, writer.Commit, header, spec, p.readChunks(chunks), withoutDisowned(extractive.New(), disowned))
	return err
}

// rulesCovered returns the number of the last row whose rules the project's memory has.
func (p *Project) rulesCovered() (int, error) {
	synthesis, err := p.shownRun("")
	if err != nil || synthesis.ID == "" {
		return 0, err
	}
	m, memoryErr := p.Store.Memory(synthesis.Memory)
	runs, runsErr := p.Store.Runs(store.RunFilter{Stream: memory.QueryRules, Done: true})
	if err := errors.Join(memoryErr, runsErr); err != nil || len(runs) == 0 {
		return 0, err
	}
	for _, run := range slices.Backward(runs) {
		if slices.Contains(m.Parents, run.Memory) {
			return run.Position, nil
		}
	}
	// The exit gate came before the rules, so they are shown from their own memory.
	return runs[len(runs)-1].Position, nil
}

// newRules returns the memory of the rules that are not covered yet, or the empty one.
func (p *Project) newRules() (memory.Memory, error) {
	run, err := p.Store.LastRun(store.RunFilter{Stream: log.NewRules, Done: true})
	if err != nil || run.ID == "" {
		return memory.Memory{}, err
	}
	if covered, err := p.rulesCovered(); err != nil || covered >= run.Position {
		return memory.Memory{}, err
	}
	m, err := p.Store.Memory(run.Memory)
	m.Entries = slices.DeleteFunc(m.Entries, func(entry memory.Entry) bool { return entry.Tentative })
	for i := range m.Entries {
		m.Entries[i].Topic = memory.QueryRules
	}
	return m, err
}
