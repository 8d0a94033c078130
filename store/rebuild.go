package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/log"
)

// Rebuild replaces a project's index, and that of the global pins, with a new one
// made from the log. It refuses if the old index shows that the log has lost something.
func Rebuild(ctx context.Context, home, project string, options Options) error {
	return withGlobal(home, project, options, func(s *Store) error {
		lock, err := s.lockExclusive(ctx)
		if err != nil {
			return err
		}
		defer lock.Unlock()
		if err := s.checkOldCursors(); err != nil {
			return err
		}
		return s.rebuild()
	})
}

// lockExclusive waits until no other process has the store open.
func (s *Store) lockExclusive(ctx context.Context) (*disk.Lock, error) {
	if s.readOnly != nil {
		return nil, s.readOnly
	}
	return s.awaitLock(ctx, "the store", s.storeLock(), disk.Exclusive)
}

// checkOldCursors compares the index, if it can be read, with the logs: it is
// the only witness of a lost tail, and rebuilding would destroy it.
func (s *Store) checkOldCursors() error {
	if err := s.connect(); err != nil {
		return errs.Except(err, errNoIndex)
	}
	return errors.Join(s.checkCursors(), s.disconnect())
}

// checkCursors makes sure that the logs still have all that the index took from them.
func (s *Store) checkCursors() error {
	runs, _ := collect(s.reads, scanRun, "SELECT * FROM runs") // a damaged index is no witness
	for _, run := range runs {
		if err := s.checkCursor(run); err != nil {
			return err
		}
	}
	return nil
}

// rebuild finishes any erasure, makes a new index beside the old and swaps them.
// The caller holds the store lock exclusively and has no connection open.
func (s *Store) rebuild() error {
	if err := s.finishErasure(); err != nil {
		return err
	}
	fresh := s.freshIndex()
	if err := errors.Join(disk.MkdirAll(filepath.Dir(fresh)), disk.MkdirAll(s.logs()), removeDatabase(fresh)); err != nil {
		return err
	}
	if err := s.buildIndex(fresh, nil); err != nil {
		return errors.Join(fmt.Errorf("build the index: %w", err), removeDatabase(fresh))
	}
	// A crash between these two leaves no index, which brings another rebuild.
	if err := removeDatabase(s.index()); err != nil {
		return err
	}
	return disk.Rename(fresh, s.index())
}

// buildIndex makes an index of the logs at path. If more is not nil, it adds to it.
func (l layout) buildIndex(path string, more func(*sql.Tx) error) error {
	// SQLite gives its other files the mode of this one.
	file, err := disk.Create(path)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	db, err := sql.Open(driverName, dsn(path, "_journal_mode=OFF&_synchronous=OFF&_cache_size=-32000"))
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	if err = l.fillIndex(db); err == nil && more != nil {
		err = transact(db, more)
	}
	if err == nil {
		_, err = db.Exec("PRAGMA journal_mode = WAL")
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return errors.Join(l.syncNewestRuns(), disk.Sync(path))
}

// syncNewestRuns makes durable what a writer that was killed may not have.
func (l layout) syncNewestRuns() error {
	return l.eachStream(func(stream string, ids []string) error {
		if len(ids) == 0 {
			return nil
		}
		return errors.Join(disk.Sync(l.run(stream, ids[len(ids)-1])), disk.Sync(l.stream(stream)))
	})
}

// fillIndex makes an empty database the index of the logs.
func (l layout) fillIndex(db *sql.DB) error {
	return transact(db, func(tx *sql.Tx) error {
		if _, err := tx.Exec(fmt.Sprintf("%s %s PRAGMA user_version = %d", schema, searchSchema, indexVersion)); err != nil {
			return err
		}
		return l.replayAll(tx)
	})
}

// replayAll indexes every log.
func (l layout) replayAll(tx *sql.Tx) error {
	err := l.eachStream(func(stream string, ids []string) error { return l.replayStream(tx, stream, ids) })
	if err != nil {
		return err
	}
	// Queries name rows by number. If some were gone, new ones would pass for read.
	ahead, err := oneRun(tx, "position > (SELECT coalesce(max(n), 0) FROM rows)")
	if err != nil || ahead.ID == "" {
		return err
	}
	return damaged(l.run(ahead.Stream, ahead.ID), errors.New("the run read rows that are in no log"))
}

// replayStream leaves a torn last line, and the ending of an open run, to
// recovery; with no cursor to go by, any other bad line is damage.
func (l layout) replayStream(tx *sql.Tx, stream string, ids []string) error {
	var before link
	for i, id := range ids {
		tail, err := l.replay(stream, id, log.Cursor{}, func(b batch) error {
			if run := b.records[0].Run; run != nil && before != (link{run.After, run.AfterSum}) {
				return damaged(l.run(stream, id), errors.New("the run before it is missing or changed"))
			}
			b.terms = searchTerms(b.records)
			return apply(tx, b)
		})
		switch {
		case err != nil:
			return err
		case log.IsDamage(tail.stop):
			return damaged(tail.place(), tail.stop)
		case !tail.ended && i < len(ids)-1:
			return damaged(tail.place(), errors.New("the run has no end"))
		}
		before = link{id, tail.cursor.Sum}
	}
	return nil
}

// removeDatabase deletes the database before its WAL, which alone is harmless.
func removeDatabase(path string) error {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := disk.Remove(path + suffix); err != nil {
			return err
		}
	}
	return nil
}
