package disk

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Lock is an flock. The kernel frees it when its holder dies, so holding one
// proves that a process is alive. Lock files are never deleted.
type Lock struct{ f *os.File }

// LockMode says whether a lock admits other holders.
type LockMode int

// The lock modes.
const (
	Shared    LockMode = syscall.LOCK_SH
	Exclusive LockMode = syscall.LOCK_EX
)

// TryLock takes the lock of a file or a folder, and makes a file if there is
// neither. It returns nil, and no error, if the lock is held in a mode that conflicts.
func TryLock(path string, mode LockMode) (*Lock, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		// This may be what makes the store's own folder, so it too must be durable.
		if err = MkdirAll(filepath.Dir(path)); err == nil {
			f, err = os.OpenFile(path, os.O_RDONLY|os.O_CREATE, FileMode)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(f.Fd()), int(mode)|syscall.LOCK_NB); err != nil {
		_ = f.Close() // nothing was written
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, nil
		}
		return nil, &os.PathError{Op: "lock", Path: path, Err: err}
	}
	return &Lock{f}, nil
}

// AwaitLock is like [TryLock], but waits for the lock until ctx ends.
func AwaitLock(ctx context.Context, path string, mode LockMode) (lock *Lock, err error) {
	err = Poll(ctx, func() (held bool, err error) {
		lock, err = TryLock(path, mode)
		return lock != nil, err
	})
	return lock, err
}

// Unlock frees the lock. It does nothing on a nil or freed one.
func (l *Lock) Unlock() {
	if l != nil && l.f != nil {
		_ = l.f.Close() // nothing was written
		l.f = nil
	}
}

// Poll calls try, with growing and jittered pauses, until it reports success,
// fails, or ctx ends, in which case the error is the context's cause.
func Poll(ctx context.Context, try func() (done bool, err error)) error {
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if done, err := try(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}

// PollFor waits until done reports true, for no longer than limit and ctx allow.
func PollFor(ctx context.Context, limit time.Duration, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = Poll(ctx, func() (bool, error) { return done(), nil }) // the caller goes on either way
}
