package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/log"
)

// recoverIdle recovers each stream that needs it and has no live writer. What
// it cannot mend is only a warning here: reading still works, and a writer
// meets the error again when it locks that stream.
func (s *Store) recoverIdle() error {
	streams, err := s.streams()
	if err != nil {
		return err
	}
	for _, stream := range streams {
		unfinished, err := s.unfinished(stream)
		if len(unfinished) > 0 {
			var lock *disk.Lock
			if lock, err = disk.TryLock(s.streamLock(stream), disk.Exclusive); lock != nil {
				err = s.recoverStream(stream)
				lock.Unlock()
			}
		}
		if errors.Is(err, log.ErrNewerFormat) || isCorrupt(err) {
			return err
		} else if err != nil {
			s.notify("%v", err)
		}
	}
	return nil
}

// unfinished returns a stream's runs that are open, or that the index has not seen.
func (s *Store) unfinished(stream string) ([]Run, error) {
	var runs []Run
	last, err := oneRun(s.reads, "stream = ?", stream)
	if err != nil {
		return nil, err
	}
	if last.ID != "" {
		if err := s.checkCursor(last); err != nil {
			return nil, err
		}
		if last.Reason == "" {
			runs = append(runs, last)
		}
	}
	ids, err := log.Runs(s.stream(stream))
	newer, found := slices.BinarySearch(ids, last.ID)
	if found {
		newer++
	}
	for _, id := range ids[newer:] {
		runs = append(runs, Run{ID: id, Stream: stream})
	}
	return runs, err
}

// checkCursor makes sure that a log still has all that the index took from it.
func (l layout) checkCursor(run Run) error {
	path := l.run(run.Stream, run.ID)
	info, err := os.Stat(path)
	if err == nil && info.Size() < run.cursor.Offset {
		err = fmt.Errorf("it has %d bytes, but %d were written", info.Size(), run.cursor.Offset)
	}
	if err != nil {
		return damaged(path, err)
	}
	return nil
}

// recoverStream indexes what dead writers left in a stream, and ends their runs.
// The caller holds the stream's lock. It is safe to kill and to repeat.
func (s *Store) recoverStream(stream string) error {
	runs, err := s.unfinished(stream)
	for i, run := range runs {
		if err := s.recoverRun(run, i == len(runs)-1); err != nil {
			return fmt.Errorf("recover run %s of %s: %w", run.ID, stream, err)
		}
	}
	return err
}

func (s *Store) recoverRun(run Run, newest bool) error {
	path := s.LogPath(run)
	// The index must not get ahead of what is durable.
	if err := disk.Sync(path); err != nil {
		return err
	}
	tail, err := s.replay(run.Stream, run.ID, run.cursor, func(b batch) error {
		b.terms = searchTerms(b.records)
		return s.indexBatch(b)
	})
	if err != nil || tail.ended && tail.stop == nil {
		return err
	}
	if !newest {
		// A later run began, so this one had ended: no crash explains the rest.
		return damaged(tail.place(), errors.Join(errors.New("the run has no end"), tail.stop))
	}
	if log.IsDamage(tail.stop) {
		if err := s.quarantineTail(run, tail); err != nil {
			return err
		}
	}
	if tail.cursor.Lines == 0 {
		return removeLog(path)
	}

	file, err := log.Resume(path, tail.cursor)
	if err != nil {
		return err
	}
	if !tail.ended {
		end := []log.Record{{End: &log.End{Reason: log.Interrupted}}}
		if err = file.Append(end); err == nil {
			err = s.indexBatch(batch{runID: run.ID, records: end, cursor: file.Cursor()})
		}
	}
	return errors.Join(err, file.Close())
}

// quarantineTail keeps a copy of the bad lines that a power loss can leave past the cursor.
func (s *Store) quarantineTail(run Run, tail replayed) error {
	data, err := os.ReadFile(tail.path)
	if err != nil {
		return err
	}
	copyPath := filepath.Join(s.quarantine(), fmt.Sprintf("%s.%s.%d", run.Stream, run.ID, tail.cursor.Offset))
	if err := disk.WriteFile(copyPath, data[tail.cursor.Offset:]); err != nil {
		return err
	}
	s.notify("%s: %v; moved it and what follows to %s", tail.place(), tail.stop, copyPath)
	return nil
}

func removeLog(path string) error {
	if err := disk.Remove(path); err != nil {
		return err
	}
	return disk.Sync(filepath.Dir(path))
}
