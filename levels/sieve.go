package levels

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/sieve"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// recalledRows is how many of the rows that were read before the sieve counts repeats in.
const recalledRows = 20_000

// isSieved reports whether the position is a model's, in a default query that the
// user has left as it is. The scorer knows nothing of any other question.
func (p *Project) isSieved(pos position) bool {
	asked := pos.query.Question
	return pos.engine == log.Model && p.Model.Sieve && slices.ContainsFunc(DefaultQueries(), func(q Query) bool {
		return !q.Embedded && q.Question.ID == asked.ID && q.Question.Text == asked.Text && slices.Equal(q.Question.Reads, asked.Reads)
	})
}

// sift returns a feed of what the sieve lets through of a set.
func (pl *planner) sift(pos position, set log.RowSet, start memory.Memory) (feed, error) {
	s, err := pl.sieve(set.From)
	if err != nil {
		return feed{}, err
	}
	set.Sieved = true
	f := feed{set: set, reads: sieve.Reads(), excerpts: s.Chunks(pos.query.Question.ID, start.Entries, set.ChunkChars)}
	f.chunks, err = pl.chunksOf(f.excerpts, pl.coming)
	f.ids = chunkIDs(f.chunks)
	return f, err
}

// sieve returns the sieve over the rows after a number.
func (pl *planner) sieve(from int) (*sieve.Sieve, error) {
	if s := pl.sieves[from]; s != nil {
		return s, nil
	}
	set := log.RowSet{From: from, To: pl.stored, Since: pl.since, Future: pl.future}
	earlier, earlierErr := pl.Store.RowsBetween(max(from-recalledRows, 0), from)
	unread, unreadErr := pl.rowsOf(set, nil)
	disowned, disownedErr := pl.Store.Disowned()
	if err := errors.Join(earlierErr, unreadErr, disownedErr); err != nil {
		return nil, err
	}
	isDisowned := func(row store.RowInfo) bool { return disowned[row.SHA] }
	earlier, unread = slices.DeleteFunc(earlier, isDisowned), slices.DeleteFunc(unread, isDisowned)
	s := sieve.New()
	err := errors.Join(pl.eachRow(rowsOfSet(earlier, nil, set), s.AddEarlier), pl.eachRow(unread, s.Add))
	if err == nil {
		pl.sieves[from] = s
	}
	return s, err
}

// eachRow reads rows, stored or coming, a few at a time.
func (pl *planner) eachRow(infos []store.RowInfo, use func(*memory.Row)) error {
	for _, c := range divide(infos, embeddedChunkChars) {
		stored, err := pl.Store.ReadRows(slices.DeleteFunc(slices.Clone(c), func(row store.RowInfo) bool { return row.N > pl.stored }))
		if err != nil {
			return err
		}
		for _, info := range c {
			if info.N > pl.stored {
				use(&pl.coming[info.N-pl.stored-1].row)
			} else {
				use(&stored[0])
				stored = stored[1:]
			}
		}
	}
	return nil
}

// chunksOf returns the rows, stored or coming, that the excerpts are from.
func (p *Project) chunksOf(excerpts [][]log.Excerpt, coming []comingRow) ([]chunk, error) {
	rows, err := p.Store.RowsBySHA(lists.Map(slices.Concat(excerpts...), func(e log.Excerpt) memory.SHA { return e.Row }))
	if err != nil {
		return nil, err
	}
	known := lists.By(rows, func(row store.RowInfo) memory.SHA { return row.SHA })
	for _, c := range coming {
		known[c.info.SHA] = c.info
	}
	chunks := make([]chunk, len(excerpts))
	for i := range excerpts {
		for _, e := range excerpts[i] {
			row, ok := known[e.Row]
			if !ok {
				return nil, fmt.Errorf("%w: a run names row %s, which is not stored; run `mem verify`", store.ErrDamaged, e.Row.Short())
			}
			chunks[i] = append(chunks[i], row)
		}
	}
	return chunks, nil
}

// inputsOf reads each chunk of a feed when its turn comes, and cuts its rows to their excerpts.
func (p *Project) inputsOf(f feed) iter.Seq2[loop.Input, error] {
	return func(yield func(loop.Input, error) bool) {
		turn := 0
		for input, err := range p.readChunks(f.chunks) {
			if f.set.Sieved && err == nil {
				input.Repeats = map[string]int{}
				for i, e := range f.excerpts[turn] {
					text := sieve.Text(input.Rows[i].Text, e)
					input.Rows[i].Text, input.Repeats[text] = text, max(e.Repeats, input.Repeats[text])
				}
			}
			if turn++; !yield(input, err) {
				return
			}
		}
	}
}
