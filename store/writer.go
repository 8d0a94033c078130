package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/log"
)

// Writer holds the lock of one stream, and writes runs to it one after another.
// It is not safe for concurrent use.
type Writer struct {
	store  *Store
	stream string
	lock   *disk.Lock

	// file is the open run's log, and nil between runs.
	file  *log.Writer
	runID string
	// indexing has the outcome of the batch that is on its way into the index.
	indexing <-chan error
	// err ends the writer's use: after it, only recovery may touch the stream.
	err error
}

// Lock waits for a stream's lock, and recovers whatever its last writer left unfinished.
func (s *Store) Lock(ctx context.Context, stream string) (*Writer, error) {
	if err := log.CheckName(strings.TrimPrefix(stream, "_")); err != nil {
		return nil, fmt.Errorf("stream name %w", err)
	}
	if s.readOnly != nil {
		return nil, s.readOnly
	}
	lock, err := s.awaitLock(ctx, stream, s.streamLock(stream), disk.Exclusive)
	if err != nil {
		return nil, err
	}
	if err := s.recoverStream(stream); err != nil {
		lock.Unlock()
		return nil, err
	}
	return &Writer{store: s, stream: stream, lock: lock}, nil
}

// WriteRun writes a whole run, from its [log.Run] to its [log.End], holding the
// stream's lock only while it does.
func (s *Store) WriteRun(ctx context.Context, stream string, records ...log.Record) error {
	w, err := s.Lock(ctx, stream)
	if err != nil {
		return err
	}
	return errors.Join(w.Commit(records...), w.Close())
}

// Commit writes records of one run to the log, and then to the index. A run
// begins with its [log.Run], whose id is filled in, and ends with its [log.End].
func (w *Writer) Commit(records ...log.Record) error {
	if err := w.Queue(records...); err != nil {
		return err
	}
	return w.awaitIndex()
}

// Queue is like Commit, but returns once the records are in the log, while they
// are being indexed. The caller must not change them afterwards.
func (w *Writer) Queue(records ...log.Record) error {
	if w.err != nil || len(records) == 0 {
		return w.err
	}
	var terms []string
	termsDone := beside.Go(func() error {
		terms = searchTerms(records)
		return nil
	})
	b, err := w.appendToLog(records)
	if w.err = cmp.Or(err, <-termsDone); w.err != nil {
		return w.err
	}
	if err := w.awaitIndex(); err != nil {
		return err
	}
	b.terms = terms
	w.indexing = beside.Go(func() error { return w.store.indexBatch(b) })
	return nil
}

func (w *Writer) appendToLog(records []log.Record) (batch, error) {
	if err := w.validate(records); err != nil {
		return batch{}, fmt.Errorf("write to %s: %w", w.stream, err)
	}
	if end := records[len(records)-1].End; end != nil && end.Error != "" {
		// An error can quote a model, which can say anything.
		tombstones, err := w.store.Tombstones()
		if err != nil {
			return batch{}, err
		}
		end.Error = forgotten.Of(tombstones).Scrub(end.Error)
	}
	if run := records[0].Run; run != nil {
		if err := w.begin(run); err != nil {
			return batch{}, err
		}
	}
	if err := w.file.Append(records); err != nil {
		return batch{}, err
	}
	b := batch{runID: w.runID, records: records, cursor: w.file.Cursor()}
	if records[len(records)-1].End == nil {
		return b, nil
	}
	file := w.file
	w.file = nil
	return b, file.Close()
}

func (w *Writer) validate(records []log.Record) error {
	for i, record := range records {
		switch {
		case (record.Run != nil) != (i == 0 && w.file == nil):
			return errors.New("a run must begin with its run record, and have only one")
		case record.End != nil && i != len(records)-1:
			return errors.New("nothing may follow the end of a run")
		case record.Row != nil && w.stream != log.Evidence:
			return errors.New("rows belong in " + log.Evidence)
		case record.Tombstone != nil || record.Erased || w.stream == log.Forgotten:
			return errors.New("only Erase may erase")
		}
	}
	return nil
}

// begin chains a new run to the stream's last, and makes its file.
func (w *Writer) begin(run *log.Run) error {
	if err := w.awaitIndex(); err != nil {
		return err
	}
	last, err := oneRun(w.store.reads, "stream = ?", w.stream)
	if err != nil {
		return err
	}
	run.After, run.AfterSum = last.ID, last.cursor.Sum
	w.file, err = log.Create(w.store.stream(w.stream), run)
	w.runID = run.ID
	return err
}

func (w *Writer) awaitIndex() error {
	if w.indexing != nil {
		if err := <-w.indexing; err != nil && w.err == nil {
			w.err = fmt.Errorf("the log is written, but the index is behind it until the next run: %w", err)
		}
		w.indexing = nil
	}
	return w.err
}

// Close frees the lock. A run left open is ended as interrupted by the next
// process that opens the store. Close does not repeat an error already returned.
func (w *Writer) Close() error {
	defer w.lock.Unlock()
	reported := w.err != nil
	err := w.awaitIndex()
	if reported {
		err = nil
	}
	if w.file != nil {
		err = errors.Join(err, w.file.Close())
		w.file = nil
	}
	return err
}

// indexBatch applies a batch in a transaction of its own.
func (s *Store) indexBatch(b batch) error {
	return s.write(func(tx *sql.Tx) error { return apply(tx, b) })
}
