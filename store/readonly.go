package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/mem-engine/mem/internal/disk"
)

// A store that cannot be written, as in an agent's sandbox or a backup, is opened
// for reading alone. Another process may be writing to it all the same.

// ErrReadOnly is the error of any change to a store that could be opened only for reading.
var ErrReadOnly = errors.New("the store cannot be written")

// checkWritable gives [ErrReadOnly] if this process may not change the project.
func (l layout) checkWritable() error {
	err := disk.Writable(l.logs(), l.indexes(), l.index())
	if err == nil && exists(l.storeLock()) {
		// A sandbox leaves the permissions as they are, and refuses the attempt. The
		// index is not tried, since closing it would drop SQLite's locks.
		var f *os.File
		if f, err = os.OpenFile(l.storeLock(), os.O_WRONLY, 0); err == nil {
			err = f.Close()
		}
	}
	if disk.Refused(err) {
		return fmt.Errorf("%w (%w)", ErrReadOnly, err)
	}
	return nil
}

// lockShared tries the store lock. With no lock file nobody has the store open,
// so a process that cannot make one does without.
func (s *Store) lockShared() (lock *disk.Lock, ok bool, err error) {
	missing := !exists(s.storeLock())
	if missing && s.readOnly != nil {
		return nil, true, nil
	}
	lock, err = disk.TryLock(s.storeLock(), disk.Shared)
	if missing && s.stored() && disk.Refused(err) {
		s.readOnly = fmt.Errorf("%w (%w)", ErrReadOnly, err)
		return nil, true, nil
	}
	return lock, lock != nil, err
}

// readingOptions returns how to open the index without writing anything.
//
// While any process has the index open there is a WAL, and SQLite can join in as
// a reader. Otherwise it would have to make one, unless it is told that the file
// will not change. The returned lock makes that true: see [Store.write].
func (l layout) readingOptions() (options string, still *disk.Lock, err error) {
	if exists(l.logs()) {
		if still, err = disk.AwaitLock(context.Background(), l.logs(), disk.Shared); err != nil {
			return "", nil, err
		}
	}
	if !exists(l.index() + "-wal") {
		return "mode=ro&immutable=1", still, nil
	}
	still.Unlock()
	return "mode=ro", nil, nil
}

// write runs fn in a transaction of the index.
func (s *Store) write(fn func(*sql.Tx) error) error {
	if err := s.awaitImmutableReaders(); err != nil {
		return err
	}
	return indexError(transact(s.db, fn))
}

// awaitImmutableReaders waits for those who opened the index as immutable. No more can
// come while this process has it open, since there is a WAL then.
func (s *Store) awaitImmutableReaders() error {
	if s.readOnly != nil || s.mayWrite.Load() || !exists(s.logs()) {
		return s.readOnly
	}
	lock, err := s.awaitLock(context.Background(), "the index", s.logs(), disk.Exclusive)
	lock.Unlock()
	if err == nil {
		s.mayWrite.Store(true)
	}
	return err
}

// connectReading connects to the index of a store that cannot be written. If
// that is of no use, or lacks runs, one is made in memory.
func (s *Store) connectReading() error {
	err := s.connect()
	if s.options.Mode == Peek && !cannotJoin(err) {
		return err
	}
	if err == nil && s.behind() {
		err = errors.Join(errNoIndex, s.disconnect())
	}
	if !errors.Is(err, errNoIndex) && !cannotJoin(err) {
		return err
	}
	if _, unfinished, _ := s.readTombstones(); unfinished != nil {
		return fmt.Errorf("a `mem forget` was interrupted, and must be finished before anything is read, but %w", s.readOnly)
	}
	// The database lasts as long as a connection to it does, and db keeps one.
	name := "/" + rand.Text()
	if s.db, err = sql.Open(driverName, dsn(name, "vfs=memdb")); err != nil {
		return err
	}
	if s.reads, err = sql.Open(driverName, dsn(name, "vfs=memdb&_query_only=on")); err == nil {
		err = s.fillIndex(s.db)
	}
	if err != nil {
		return errors.Join(err, s.disconnect())
	}
	return nil
}

// behind reports whether the index lacks a run that has ended. With no writer
// at work, it is then an older copy, or was left so by a crash.
func (s *Store) behind() bool {
	streams, _ := s.streams()
	return slices.ContainsFunc(streams, func(stream string) bool {
		runs, _ := s.unfinished(stream)
		if len(runs) == 0 {
			return false
		}
		if exists(s.streamLock(stream)) {
			lock, _ := disk.TryLock(s.streamLock(stream), disk.Shared)
			if lock == nil {
				return false
			}
			defer lock.Unlock()
		}
		tail, _ := s.replay(stream, runs[0].ID, runs[0].cursor, nil)
		return tail.ended
	})
}
