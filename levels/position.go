package levels

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// position is how far one engine has got with one query. Runs carry on from each
// other only if they share a key, so a reworded question, or another engine,
// reads from the start.
type position struct {
	query  Query
	engine string
	key    memory.SHA
	// last and done are the newest run of this key, and the newest that completed.
	last, done store.Run
	// current is the run that made the query's memory, whatever its engine.
	current store.Run
}

func (p *Project) position(query Query) (position, error) {
	pos := position{query: query, engine: p.engine(query)}
	fields := []string{query.Question.ID, query.Question.Text, fmt.Sprint(query.Question.Reads), pos.engine}
	if pos.engine == log.Embedded {
		// Reading again is free, so it is done whenever it could give a better memory.
		fields = append(fields, extractive.Version, strconv.Itoa(query.Chars))
	}
	pos.key = memory.Digest(fields...)

	filter := store.RunFilter{Stream: query.Question.ID, Key: pos.key}
	var err error
	if pos.last, err = p.Store.LastRun(filter); err != nil {
		return pos, err
	}
	filter.Done = true
	if pos.done, err = p.Store.LastRun(filter); err != nil {
		return pos, err
	}
	pos.current, err = p.currentRun(query)
	return pos, err
}

func (pos position) unfinished() bool { return pos.last.ID != pos.done.ID }

// start returns the memory that the next run starts from. The embedded client's
// tally is saved only at the end of a run, so its unfinished runs count for nothing.
func (pos position) start() memory.SHA {
	if pos.engine == log.Model {
		return pos.last.Memory
	}
	return pos.done.Memory
}

// reads returns the kinds of rows that the engine is sent. The embedded client
// gets all, since it needs the context and pays nothing for it.
func (pos position) reads() []memory.Kind {
	if pos.engine == log.Embedded {
		return nil
	}
	return pos.query.Question.Reads
}

// due reports whether the query needs a run, when the rows up to stored are there to read.
func (p *Project) due(pos position, stored int) bool {
	if p.KeepModelWork && pos.engine == log.Embedded && pos.current.Engine == log.Model {
		return false
	}
	return pos.unfinished() || pos.done.ID == "" || pos.done.ID != pos.current.ID || pos.done.Position < stored
}

func (p *Project) chunkChars(ctx context.Context, pos position, askModel bool) int {
	if pos.engine == log.Embedded {
		return embeddedChunkChars
	}
	size := cmp.Or(p.ChunkChars, DefaultChunkChars)
	if askModel && p.Model.Fit != nil {
		size = min(size, cmp.Or(p.Model.Fit(ctx, pos.query.Chars), size))
	}
	return size
}

// failedChunk is a chunk's id, and the run whose turn it was after the given number.
type failedChunk struct {
	id     memory.SHA
	header *log.Run
	turns  int
}

// setAside returns the chunks for which the model has given no usable reply in
// two runs of this position's key.
func (p *Project) setAside(pos position) ([]failedChunk, error) {
	if pos.engine == log.Embedded {
		return nil, nil
	}
	runs, err := p.Store.Runs(store.RunFilter{Stream: pos.query.Question.ID, Key: pos.key})
	if err != nil {
		return nil, err
	}
	var aside []failedChunk
	failures := map[memory.SHA]int{}
	for _, run := range runs {
		if run.Reason != log.BadReply {
			continue
		}
		records, err := p.Store.Records(run)
		if err != nil {
			return nil, err
		}
		header := records[0].Run
		if run.Turns >= len(header.Inputs) {
			continue
		}
		failed := failedChunk{header.Inputs[run.Turns], header, run.Turns}
		if failures[failed.id]++; failures[failed.id] == 2 {
			aside = append(aside, failed)
		}
	}
	return aside, nil
}
