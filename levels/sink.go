package levels

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// The least and the most text, in bytes, that is written at a time. A small batch
// starts the index early, but each one rewrites pages all over it, so batches
// grow with the ingest.
const minBatch, maxBatch = 192 << 10, 2 << 20

// sink writes the rows that the store lacks, as one run of the evidence log. The
// run begins with the first such row, so an ingest of nothing new writes nothing.
type sink struct {
	store     *store.Store
	writer    *store.Writer
	forgotten forgotten.Filter
	// last is the ingest before this one.
	last store.Run
	// seen has the rows of this run, which may not have reached the index yet.
	seen    map[memory.SHA]struct{}
	pending []log.Record
	// size and written are the bytes of text that are pending, and that are not.
	size, written int
	added         int
}

func (p *Project) openSink(ctx context.Context) (*sink, error) {
	writer, err := p.Store.Lock(ctx, log.Evidence)
	if err != nil {
		return nil, err
	}
	last, lastErr := p.Store.LastRun(store.RunFilter{Stream: log.Evidence})
	filter, filterErr := p.forgottenFilter()
	if err := errors.Join(lastErr, filterErr); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return &sink{store: p.Store, writer: writer, forgotten: filter, last: last, seen: map[memory.SHA]struct{}{},
		pending: []log.Record{{Run: &log.Run{}}}}, nil
}

func (s *sink) add(rows []memory.Row) error {
	rows = s.forgotten.Admit(rows)
	if s.last.Position > 0 && len(rows) > 0 {
		known, err := s.store.KnownRows(lists.Map(rows, func(row memory.Row) memory.SHA { return row.SHA }))
		if err != nil {
			return err
		}
		for _, sha := range known {
			s.seen[sha] = struct{}{}
		}
	}
	for i := range rows {
		row := &rows[i]
		if _, ok := s.seen[row.SHA]; ok {
			continue
		}
		s.seen[row.SHA] = struct{}{}
		s.pending = append(s.pending, log.Record{Row: row})
		s.added++
		if s.size += len(row.Text); s.size >= min(max(s.written/6, minBatch), maxBatch) {
			if err := s.writer.Queue(s.pending...); err != nil {
				return err
			}
			s.pending, s.size, s.written = nil, 0, s.written+s.size
		}
	}
	return nil
}

// finish ends the run, and returns the number of rows in it. After an
// interrupted ingest it writes a run even with none, to release that one's rows.
func (s *sink) finish() (int, error) {
	if s.added == 0 && (s.last.ID == "" || s.last.Reason.Done()) {
		return 0, nil
	}
	return s.added, s.writer.Commit(append(s.pending, log.Record{End: &log.End{Reason: log.Completed}})...)
}
