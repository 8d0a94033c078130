// Package store is a project's logs together with the SQLite index over them.
//
// The log is the truth. A record is made durable there before it enters the
// index, so the index is never ahead, and can always be made again. Any number
// of processes may use a store at once.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/log"
)

// Global is the project that holds what applies to all others.
const Global = "_global"

// Errors that callers tell apart.
var (
	ErrNoProject = errors.New("nothing is stored for this project")
	ErrNotFound  = errors.New("not in the store")
	ErrBusy      = errors.New("another mem is using the store")
	ErrDamaged   = errors.New("the store is damaged")
)

// Mode says how much opening a store may do.
type Mode int

// The modes of [Open].
const (
	Existing Mode = iota // recovers from a crash, and rebuilds a missing index
	Create               // the same, and makes the project if it is new
	Peek                 // takes the index as it is, in a time that does not grow with the store
)

// Options are the choices in opening a store. The zero value is usable.
type Options struct {
	Mode Mode
	// Wait is how long to wait for a lock before [ErrBusy]. Zero is two minutes.
	Wait time.Duration
	// Notify is told of waits, recoveries and other things worth a warning.
	Notify func(message string)
}

// Store is one project, open. It is safe for concurrent use.
type Store struct {
	layout
	options Options
	// lock is the store lock, shared, held for as long as the index is open.
	lock *disk.Lock
	// db writes, through one connection; reads only reads, through several.
	db, reads  *sql.DB
	tombstones func() ([]log.Tombstone, error)
	history    func() (changes, error)
	recent     recentMemories
	// foldContext is set if closing the store is to fold it.
	foldContext atomic.Pointer[context.Context]
	// readOnly says why the store cannot be written, if it cannot. While still is
	// held, nobody else writes to the index either.
	readOnly error
	still    *disk.Lock
	// mayWrite is set once no reader takes the index to be still.
	mayWrite atomic.Bool
}

// Open opens a project under home. One that cannot be written is opened for
// reading, in any mode, and each change to it then fails with [ErrReadOnly].
func Open(ctx context.Context, home, project string, options Options) (*Store, error) {
	s, err := newStore(home, project, options)
	if err != nil {
		return nil, err
	}
	if options.Mode != Peek {
		if err := s.checkFormats(); err != nil {
			return nil, fmt.Errorf("open project %s: %w", project, err)
		}
	}
	if err := s.wait(ctx, "the index", s.tryOpen); err != nil {
		return nil, fmt.Errorf("open project %s: %w", project, err)
	}
	if options.Mode != Peek && s.readOnly == nil {
		if err := s.recoverIdle(); err != nil {
			return nil, errors.Join(fmt.Errorf("open project %s: %w", project, err), s.Close())
		}
	}
	return s, nil
}

func newStore(home, project string, options Options) (*Store, error) {
	if err := log.CheckName(project); err != nil && project != Global {
		return nil, fmt.Errorf("project name %w", err)
	}
	home, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	s := &Store{layout: layout{home, project}, options: options}
	s.tombstones = sync.OnceValues(func() ([]log.Tombstone, error) {
		all, _, err := s.readTombstones()
		return all, err
	})
	s.history = sync.OnceValues(s.readHistory)
	if options.Mode != Create && !s.stored() {
		return nil, fmt.Errorf("%s: %w", project, ErrNoProject)
	}
	if s.stored() {
		s.readOnly = s.checkWritable()
	}
	return s, errNoDriver()
}

// withGlobal calls do for a project, and then for the global pins if there are
// any: they are printed with every project, so their damage is every project's.
func withGlobal(home, project string, options Options, do func(*Store) error) error {
	s, err := newStore(home, project, options)
	if err == nil {
		err = do(s)
	}
	if err != nil || project == Global || !Exists(s.home, Global) {
		return err
	}
	return withGlobal(home, Global, options, do)
}

// checkFormats refuses, before anything is changed, a project that a later
// release has written to. Its runs would be the newest of their streams.
func (s *Store) checkFormats() error {
	streams, err := s.streams()
	for _, stream := range streams {
		// Any other trouble with a stream is for recovery to report.
		if ids, _ := log.Runs(s.stream(stream)); len(ids) > 0 {
			path := s.run(stream, ids[len(ids)-1])
			if err := log.CheckFormat(path); errors.Is(err, log.ErrNewerFormat) {
				return fmt.Errorf("%s: %w; upgrade mem, or if no newer one has used this store, run `mem verify`", path, err)
			}
		}
	}
	return err
}

// tryOpen takes the store lock and connects to the index, making that first if
// it must. It reports false when another process is in the way.
func (s *Store) tryOpen() (bool, error) {
	lock, ok, err := s.lockShared()
	if !ok {
		return false, err
	}
	connect := s.connect
	if s.readOnly != nil {
		connect = s.connectReading
	}
	if err = connect(); err == nil {
		s.lock = lock
		return true, nil
	}
	lock.Unlock()
	if !errors.Is(err, errNoIndex) || s.options.Mode == Peek || s.readOnly != nil {
		return false, err
	}

	if lock, err = disk.TryLock(s.storeLock(), disk.Exclusive); lock == nil {
		return false, err
	}
	defer lock.Unlock()
	if err := s.connectOrRebuild(); err != nil {
		return false, err
	}
	return false, s.disconnect()
}

// connectOrRebuild connects to the index, and makes it first if it is of no use.
// The caller holds the store lock exclusively.
func (s *Store) connectOrRebuild() error {
	err := s.connect()
	if !errors.Is(err, errNoIndex) {
		return err
	}
	if streams, _ := s.streams(); len(streams) > 0 && s.project != Global {
		s.notify("%v; making it again from the log", err)
	}
	if err := s.rebuild(); err != nil {
		return err
	}
	return s.connect()
}

// wait polls try until it succeeds or the store's patience runs out.
func (s *Store) wait(ctx context.Context, what string, try func() (bool, error)) error {
	patience := cmp.Or(s.options.Wait, 2*time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("%w: waited %v for %s", ErrBusy, patience, what))
	defer cancel()
	notice := time.AfterFunc(3*time.Second, func() { s.notify("waiting for another mem to finish with %s", what) })
	defer notice.Stop()
	return disk.Poll(ctx, try)
}

// awaitLock takes the lock at path, waiting for it as [Store.wait] does.
func (s *Store) awaitLock(ctx context.Context, what, path string, mode disk.LockMode) (lock *disk.Lock, err error) {
	err = s.wait(ctx, what, func() (done bool, err error) {
		lock, err = disk.TryLock(path, mode)
		return lock != nil, err
	})
	return lock, err
}

func (s *Store) notify(format string, args ...any) {
	if s.options.Notify != nil {
		s.options.Notify(fmt.Sprintf(format, args...))
	}
}

// Home returns the folder that holds all projects.
func (s *Store) Home() string { return s.home }

// Project returns the project's name.
func (s *Store) Project() string { return s.project }

// CacheDir returns a folder, which may not exist yet, for files made from the
// project's text. Erasing anything deletes it.
func (s *Store) CacheDir() string { return s.cache() }

// CacheDir returns what [Store.CacheDir] does, for a caller that must go on when
// the store will not open. The project's name must be a valid one.
func CacheDir(home, project string) string { return layout{home, project}.cache() }

// Close closes the index and frees the store lock.
func (s *Store) Close() error {
	if ctx := s.foldContext.Swap(nil); ctx != nil {
		return s.closeAndFold(*ctx)
	}
	return s.close()
}

func (s *Store) close() error {
	defer s.lock.Unlock()
	return s.disconnect()
}
