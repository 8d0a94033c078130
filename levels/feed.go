package levels

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/clock"
	"github.com/mem-engine/mem/internal/sieve"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// feed is what one run of a query is to be sent.
type feed struct {
	set   log.RowSet
	reads []memory.Kind
	// chunks are its inputs, and ids name them.
	chunks []chunk
	ids    []memory.SHA
	// excerpts has, if the set is sieved, the part of each row of each chunk that is sent.
	excerpts [][]log.Excerpt
}

// skip leaves out the first n chunks.
func (f feed) skip(n int) feed {
	f.set.Skip += n
	f.chunks, f.ids = f.chunks[n:], f.ids[n:]
	if f.set.Sieved {
		f.excerpts = f.excerpts[n:]
	}
	return f
}

// chars returns the size of what is sent of a chunk.
func (f feed) chars(i int) (chars int) {
	for j, row := range f.chunks[i] {
		if f.set.Sieved {
			row.Chars = min(row.Chars, sieve.Bytes(f.excerpts[i][j]))
		}
		chars += row.Chars
	}
	return chars
}

// planner works out what the queries read next, doing once what they share.
type planner struct {
	*Project
	// stored is the number of the last row that is there to read.
	stored int
	// since and future are those of each new [log.RowSet].
	since, future time.Time
	// coming are rows that an estimate reckons with, as if they followed those.
	coming []comingRow

	embedded map[log.RowSet]feed
	// sieves has, by the row that they start after, those that were needed so far.
	sieves map[int]*sieve.Sieve
}

func (p *Project) newPlanner(since time.Time) (*planner, error) {
	stored, err := p.storedRows()
	future, futureErr := p.Store.FirstAfter(clock.Horizon())
	return &planner{Project: p, stored: stored, since: since.UTC(), future: future,
		embedded: map[log.RowSet]feed{}, sieves: map[int]*sieve.Sieve{}}, errors.Join(err, futureErr)
}

// expect has the planner reckon with rows that are not stored.
func (pl *planner) expect(coming []comingRow) {
	for i := range coming {
		coming[i].info.N = pl.stored + 1 + i
	}
	pl.coming = coming
}

// nextSet returns the rows of the query's next run. An unfinished run's set is finished first.
func (pl *planner) nextSet(ctx context.Context, pos position) (log.RowSet, error) {
	if !pos.unfinished() {
		return pl.setAfter(ctx, pos, pos.done.Position), nil
	}
	header, err := pl.Store.Header(pos.last)
	return header.Rows, err
}

// setAfter returns the set of all the rows after the given number.
func (pl *planner) setAfter(ctx context.Context, pos position, from int) log.RowSet {
	size := pl.chunkChars(ctx, pos, from < pl.stored || len(pl.coming) > 0)
	return log.RowSet{From: from, To: max(pl.stored, from), Since: pl.since, Future: pl.future, ChunkChars: size}
}

// next returns what the query's next run is fed of its set, when it starts from the
// given memory. A model's unfinished run is finished in the same chunks.
func (pl *planner) next(pos position, set log.RowSet, start memory.Memory) (feed, error) {
	if !pos.unfinished() {
		return pl.feedOf(pos, set, start)
	} else if pos.engine == log.Embedded {
		return pl.restOf(&log.Run{Rows: set}, 0)
	}
	header, err := pl.Store.Header(pos.last)
	if err != nil {
		return feed{}, err
	}
	rest, err := pl.restOf(&header, pos.last.Turns)
	if err != nil || !pl.since.After(rest.set.Since) {
		return rest, err
	}
	// A first read that proved too long can be cut short, by whole chunks.
	older := 0
	for older < len(rest.chunks) && !slices.ContainsFunc(rest.chunks[older], func(row store.RowInfo) bool {
		return row.Time.IsZero() || !row.Time.Before(pl.since)
	}) {
		older++
	}
	return rest.skip(older), nil
}

// feedOf divides a new set into chunks. If it takes more than one, the sieve may have its say.
func (pl *planner) feedOf(pos position, set log.RowSet, start memory.Memory) (feed, error) {
	if shared, ok := pl.embedded[set]; ok && pos.engine == log.Embedded {
		return shared, nil
	}
	rows, err := pl.rowsOf(set, pos.reads())
	if err != nil {
		return feed{}, err
	}
	f := feed{set: set, reads: pos.reads(), chunks: divide(rows, set.ChunkChars)}
	if pl.isSieved(pos) && len(rows) > 0 && (len(f.chunks) > 1 || f.chars(0) > set.ChunkChars) {
		return pl.sift(pos, set, start)
	}
	if f.ids = chunkIDs(f.chunks); pos.engine == log.Embedded {
		pl.embedded[set] = f
	}
	return f, nil
}

// rowsOf returns a new set's rows of the given kinds, and those that are coming, in the order that they are read.
func (pl *planner) rowsOf(set log.RowSet, reads []memory.Kind) ([]store.RowInfo, error) {
	rows, err := pl.Store.RowsBetween(set.From, set.To)
	for _, c := range pl.coming {
		rows = append(rows, c.info)
	}
	return rowsOfSet(rows, reads, set), err
}

// restOf returns what a logged run had still to read after some turns.
func (p *Project) restOf(header *log.Run, turns int) (f feed, err error) {
	f = feed{set: header.Rows, reads: header.Reads, excerpts: header.Excerpts}
	if f.set.Sieved {
		f.chunks, err = p.chunksOf(f.excerpts, nil)
	} else {
		f.chunks, err = p.planChunks(f.set, f.reads)
	}
	f.ids = chunkIDs(f.chunks)
	return f.skip(min(turns, len(f.chunks))), err
}
