package levels

import (
	"context"
	"iter"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/store"
)

func (e *extractor) runEmbedded(ctx context.Context, j *job, inputs iter.Seq2[loop.Input, error]) error {
	client, err := e.restoreTally(ctx, j)
	if err != nil {
		return err
	}
	if err := e.execute(ctx, j, inputs, client); err != nil {
		return err
	}
	tally, err := client.MarshalBinary()
	if err != nil {
		return err
	}
	return e.Store.SaveTally(store.Run{ID: j.header.ID, QueryID: j.header.QueryID}, tally)
}

// restoreTally returns the embedded client as the run that a job carries on from left
// it. The tally is only a cache: if it is gone, the runs that made it are replayed.
func (e *extractor) restoreTally(ctx context.Context, j *job) (*extractive.Client, error) {
	pos := j.pos
	if j.header.Carried == 0 {
		return extractive.New(), nil
	}
	if client := e.ahead[pos.done.ID]; client != nil {
		return client, nil
	}
	client, err := e.savedTally(pos.done)
	if client != nil || err != nil {
		return client, err
	}

	headers, err := e.carriedFrom(pos)
	if err != nil {
		return nil, err
	}
	client = extractive.New()
	spec := querySpec(pos.query, nil)
	for _, header := range headers {
		chunks, err := e.planChunks(header.Rows, pos.reads())
		if err != nil {
			return nil, err
		}
		result, err := loop.RunLoop(ctx, spec, e.readChunks(chunks), withoutDisowned(client, e.disowned), nil)
		if err != nil {
			return nil, err
		}
		spec.Start = result.Memory
	}
	return client, nil
}

// savedTally returns the embedded client as a run left it, or nil if its tally is gone or damaged.
func (p *Project) savedTally(run store.Run) (*extractive.Client, error) {
	tally, err := p.Store.Tally(run)
	if client := extractive.New(); err == nil && tally != nil && client.UnmarshalBinary(tally) == nil {
		return client, nil
	}
	return nil, err
}
