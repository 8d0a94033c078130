package levels

import (
	"context"
	"iter"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/store"
)

func (e *extractor) runEmbedded(ctx context.Context, j *job, inputs iter.Seq2[loop.Input, error]) error {
	client, err := e.restoreTally(ctx, j.pos)
	if err != nil {
		return err
	}
	result, err := logRun(ctx, j.writer.Commit, j.header, j.spec, inputs, e.counted(client))
	j.account(result)
	if err != nil {
		return err
	}
	tally, err := client.MarshalBinary()
	if err != nil {
		return err
	}
	return e.Store.SaveTally(store.Run{ID: j.header.ID, QueryID: j.header.QueryID}, tally)
}

// restoreTally returns the embedded client as the query's last run left it. The
// tally is only a cache: if it is gone, the runs that made it are replayed.
func (e *extractor) restoreTally(ctx context.Context, pos position) (*extractive.Client, error) {
	client := extractive.New()
	if pos.done.ID == "" {
		return client, nil
	}
	tally, err := e.Store.Tally(pos.done)
	if err != nil {
		return nil, err
	}
	if tally != nil && client.UnmarshalBinary(tally) == nil {
		return client, nil
	}

	runs, err := e.Store.Runs(store.RunFilter{Stream: pos.query.Question.ID, Key: pos.key, Done: true})
	if err != nil {
		return nil, err
	}
	client = extractive.New()
	spec := querySpec(pos.query, nil)
	for _, run := range runs {
		records, err := e.Store.Records(run)
		if err != nil {
			return nil, err
		}
		chunks, err := e.planChunks(records[0].Run.Rows, pos.reads())
		if err != nil {
			return nil, err
		}
		result, err := loop.RunLoop(ctx, spec, e.readChunks(chunks), client, nil)
		if err != nil {
			return nil, err
		}
		spec.Start = result.Memory
	}
	return client, nil
}
