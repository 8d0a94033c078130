package levels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/answer"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

const (
	// DefaultAskTurns is the most chunks that a question reads, unless it is told otherwise.
	DefaultAskTurns = 5
	// askChunkChars is small, because the first chunk is often the only one read.
	askChunkChars = 8_000
	answerChars   = 2_000
	// hitsPerChunk is more than a chunk has room for, unless they are very short.
	hitsPerChunk = 12
	// rememberedWeight favours what the memory has chosen to keep over what was merely said.
	rememberedWeight = 2
)

// AskOptions narrow a question. The zero value is usable.
type AskOptions struct {
	Turns  int
	Filter store.RowFilter
}

// Answer is the memory that a question made. It has no entries if there is no
// evidence, and only those pins that bear on the question.
type Answer struct {
	View
	// Turns is the number of chunks read.
	Turns int `json:"turns"`
	// ExitGateTurn is nil if the gate did not fire.
	ExitGateTurn *int `json:"exit_gate_turn"`
}

// Ask runs the loop over the rows that best match a question, with the exit
// gate on, and logs the run. The same question over the same rows gives the
// earlier answer. No lock is held while a model is asked.
func (p *Project) Ask(ctx context.Context, question string, options AskOptions) (Answer, error) {
	question, err := p.storable(question)
	if err != nil {
		return Answer{}, fmt.Errorf("cannot ask: %w", err)
	}
	search, err := p.lookUp(ctx, question, options.Filter)
	if err != nil {
		return Answer{}, err
	}
	turns := cmp.Or(max(options.Turns, 0), DefaultAskTurns)
	var chunks []chunk
	var client loop.Client
	events, dated, err := p.eventsAsked(ctx, question, search)
	if err == nil && dated {
		chunks, client, err = p.readingOfEvents(ctx, search, events, turns)
	} else if err == nil {
		chunks, client, err = p.readingOfMatches(ctx, search, question, turns)
	}
	if err != nil {
		return Answer{}, err
	}
	if p.Model != nil {
		client = p.Model.Client
	}
	run, found, err := p.runAsk(ctx, question, chunks, client)
	if err != nil {
		return Answer{}, fmt.Errorf("ask: %w", err)
	}
	return p.answerOf(run, found, search)
}

// readingOfMatches returns the chunks that hold the best matches, and the client that reads them with no model.
func (p *Project) readingOfMatches(ctx context.Context, search *store.Search, question string, turns int) ([]chunk, loop.Client, error) {
	hits, err := search.Rows(min(turns, 1_000) * hitsPerChunk)
	if err != nil {
		return nil, nil, err
	}
	known, hits, err := p.remembered(search, hits)
	if err != nil {
		return nil, nil, err
	}
	quoting := &answer.Client{Question: question, Matcher: search, Known: known, Hits: map[memory.SHA]answer.Hit{}}
	for _, hit := range hits {
		if _, better := quoting.Hits[hit.SHA]; !better {
			quoting.Hits[hit.SHA] = answer.Hit{Score: hit.Score, Passage: hit.Passage, Closeness: hit.Closeness}
		}
	}
	chunks, err := p.askChunks(ctx, search, hits, turns)
	return chunks, quoting, err
}

// readingOfEvents is like readingOfMatches, for the events of a day. A model is also sent the rows around them.
func (p *Project) readingOfEvents(ctx context.Context, search *store.Search, events []event, turns int) ([]chunk, loop.Client, error) {
	var listing answer.Listing
	var hits []store.Hit
	for _, e := range events {
		listing, hits = append(listing, e.Entry), append(hits, store.Hit{RowInfo: e.row})
	}
	if p.Model == nil && len(events) > 0 {
		return []chunk{rowsOf(events)}, listing, nil
	}
	chunks, err := p.askChunks(ctx, search, hits, turns)
	return chunks, listing, err
}

// remembered returns the current entries that bear on the question, and the
// hits with the best evidence of those entries among them. The memory has often
// found the answer already, in other words than the row's.
func (p *Project) remembered(search *store.Search, hits []store.Hit) ([]memory.Entry, []store.Hit, error) {
	current, err := p.currentEntries()
	if err != nil {
		return nil, nil, err
	}
	var known []memory.Entry
	for _, e := range distinctEntries(current) {
		// The timeline's lines name subjects, and say nothing of them.
		if len(e.Evidence) == 0 || e.Topic == memory.QueryTimeline || !answer.Bears(search, e.Text) {
			continue
		}
		rows, err := p.Store.RowsBySHA(e.Evidence[:1])
		if err != nil {
			return nil, nil, err
		}
		if len(rows) == 1 && search.Allows(rows[0]) {
			known = append(known, e.Entry)
			hits = append(hits, store.Hit{RowInfo: rows[0], Score: rememberedWeight * search.Score(e.Text)})
		}
	}
	slices.SortStableFunc(hits, func(a, b store.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return known, hits, nil
}

// askChunks packs the hits, each among its neighbours, into at most limit
// chunks. No row is in two, and a withdrawn one is in none.
func (p *Project) askChunks(ctx context.Context, search *store.Search, hits []store.Hit, limit int) ([]chunk, error) {
	size := min(askChunkChars, cmp.Or(p.ChunkChars, DefaultChunkChars))
	if p.Model != nil && p.Model.Fit != nil && len(hits) > 0 {
		size = min(size, cmp.Or(p.Model.Fit(ctx, answerChars), size))
	}
	taken, err := p.withdrawn()
	if err != nil {
		return nil, err
	}
	var chunks []chunk
	room := 0
	for _, hit := range hits {
		if taken[hit.SHA] {
			continue
		}
		before, after, err := p.neighbours(hit.RowInfo)
		if err != nil {
			return nil, err
		}
		var passage chunk
		chars := hit.Chars
		for _, row := range slices.Concat(before, []store.RowInfo{hit.RowInfo}, after) {
			if row.N != hit.N {
				if taken[row.SHA] || !search.Allows(row) || row.Chars > size/4 || chars+row.Chars > size {
					continue
				}
				chars += row.Chars
			}
			passage, taken[row.SHA] = append(passage, row), true
		}
		if chars > room || len(chunks) == 0 {
			if len(chunks) == limit {
				break
			}
			chunks, room = append(chunks, nil), size
		}
		last := len(chunks) - 1
		chunks[last], room = append(chunks[last], passage...), room-chars
	}
	return chunks, nil
}

// runAsk returns the run that answers the question from these chunks, making it if need be, and its memory.
func (p *Project) runAsk(ctx context.Context, question string, chunks []chunk, client loop.Client) (run store.Run, found memory.Memory, err error) {
	exclude, err := p.exclusion()
	if err != nil {
		return run, found, err
	}
	stored, err := p.storedRows()
	if err != nil {
		return run, found, err
	}
	spec := loop.Spec{Level: memory.L1, Question: memory.Question{ID: log.Ask, Text: question},
		ExitGate: true, Budget: answerChars, Parents: loop.Cited, Exclude: exclude}
	header := p.runHeader(spec, p.engine(Query{}), chunkIDs(chunks))
	header.Key = memory.Digest(question, header.Engine, header.ModelName, fmt.Sprint(stored), string(memory.DigestOf(header.Inputs)))
	if quoting, ok := client.(*answer.Client); ok && quoting.ByMeaning() {
		header.Key = memory.Digest(string(header.Key), "by meaning")
	}
	answered := store.RunFilter{Stream: log.Ask, Key: header.Key, Done: true}
	if run, err = p.Store.LastRun(answered); err != nil || run.ID != "" {
		found, readErr := p.Store.Memory(run.Memory)
		return run, found, errors.Join(err, readErr)
	}

	var records []log.Record
	result, err := logRun(ctx, func(more ...log.Record) error {
		records = append(records, more...)
		return nil
	}, header, spec, p.readChunks(chunks), client)
	// A run that failed or was cancelled is logged too, for what it spent.
	if logErr := p.Store.WriteRun(context.WithoutCancel(ctx), log.Ask, records...); !errors.Is(logErr, store.ErrReadOnly) {
		err = errors.Join(err, logErr)
	}
	return store.Run{Turns: result.Turns, Reason: reasonFor(result, err)}, result.Memory, err
}

func (p *Project) answerOf(run store.Run, found memory.Memory, search *store.Search) (Answer, error) {
	view, err := p.viewOf(found)
	if err != nil {
		return Answer{}, err
	}
	pins, err := p.Pins()
	view.Pins = slices.DeleteFunc(pins, func(pin Pin) bool { return !answer.Bears(search, pin.Text) })
	result := Answer{View: view, Turns: run.Turns}
	if run.Reason == log.ExitGate {
		result.ExitGateTurn = &run.Turns
	}
	return result, err
}
