package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/log"
)

// Rebuild replaces a project's index with a new one, made from the log. It
// refuses if the old index shows that the log has lost something.
func Rebuild(ctx context.Context, home, project string, options Options) error {
	s, err := newStore(home, project, options)
	if err != nil {
		return err
	}
	lock, err := s.lockExclusive(ctx)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	if err := s.checkOldCursors(); err != nil {
		return err
	}
	return s.rebuild()
}

// lockExclusive waits until no other process has the store open.
func (s *Store) lockExclusive(ctx context.Context) (lock *disk.Lock, err error) {
	err = s.wait(ctx, "the store", func() (done bool, err error) {
		lock, err = disk.TryLock(s.storeLock(), disk.Exclusive)
		return lock != nil, err
	})
	return lock, err
}

// checkOldCursors compares the index, if it can be read, with the logs: it is
// the only witness of a lost tail, and rebuilding would destroy it.
func (s *Store) checkOldCursors() error {
	if err := s.connect(); errors.Is(err, errNoIndex) {
		return nil
	} else if err != nil {
		return err
	}
	runs, _ := collect(s.reads, scanRun, "SELECT * FROM runs") // a damaged index is no witness
	errs := []error{s.disconnect()}
	for _, run := range runs {
		errs = append(errs, s.checkCursor(run))
	}
	return errors.Join(errs...)
}

// rebuild makes a new index beside the old and swaps them. The caller holds the
// store lock exclusively and has no connection open.
func (s *Store) rebuild() error {
	fresh := s.index() + ".new"
	if err := errors.Join(disk.MkdirAll(filepath.Dir(fresh)), disk.MkdirAll(s.logs()), removeDatabase(fresh)); err != nil {
		return err
	}
	if err := s.buildIndex(fresh); err != nil {
		return errors.Join(fmt.Errorf("build the index: %w", err), removeDatabase(fresh))
	}
	// A crash between these two leaves no index, which brings another rebuild.
	if err := removeDatabase(s.index()); err != nil {
		return err
	}
	return disk.Rename(fresh, s.index())
}

func (s *Store) buildIndex(path string) error {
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
	err = transact(db, func(tx *sql.Tx) error {
		if _, err := tx.Exec(fmt.Sprintf("%s %s PRAGMA user_version = %d", schema, searchSchema, indexVersion)); err != nil {
			return err
		}
		return s.replayAll(tx)
	})
	if err == nil {
		_, err = db.Exec("PRAGMA journal_mode = WAL")
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return disk.Sync(path)
}

// replayAll indexes every log. It leaves a torn last line, and the ending of an
// open run, to recovery; with no cursor to go by, any other bad line is damage.
func (s *Store) replayAll(tx *sql.Tx) error {
	streams, err := s.streams()
	if err != nil {
		return err
	}
	for _, stream := range streams {
		ids, err := log.Runs(s.stream(stream))
		if err != nil {
			return err
		}
		for i, id := range ids {
			tail, err := s.replay(stream, id, log.Cursor{}, func(b batch) error { return apply(tx, b) })
			if err != nil {
				return err
			}
			place := fmt.Sprintf("%s:%d", s.run(stream, id), tail.cursor.Lines+1)
			switch {
			case isLineFault(tail.stop):
				return damaged(place, tail.stop)
			case !tail.ended && i < len(ids)-1:
				return damaged(place, errors.New("the run has no end"))
			case !tail.ended:
				if err := disk.Sync(s.run(stream, id)); err != nil {
					return err
				}
			}
		}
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
