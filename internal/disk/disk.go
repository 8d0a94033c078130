// Package disk is the one way that mem changes a store's logs, or replaces its index. It knows
// what must be synced for a change to last, and lets tests make any step fail.
package disk

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/mem-engine/mem/internal/errs"
)

// A store is private to its owner.
const (
	DirMode  fs.FileMode = 0o700
	FileMode fs.FileMode = 0o600
)

// Interceptor is called before each operation. An error takes the operation's place.
type Interceptor func(op, path string) error

var interceptor atomic.Pointer[Interceptor]

// Intercept installs fn for the whole process, until restore is called. It is for tests.
func Intercept(fn Interceptor) (restore func()) {
	interceptor.Store(&fn)
	return func() { interceptor.Store(nil) }
}

func do(op, path string, action func() error) error {
	if fn := interceptor.Load(); fn != nil {
		if err := (*fn)(op, path); err != nil {
			return &fs.PathError{Op: op, Path: path, Err: err}
		}
	}
	return action()
}

// File is a file open for appending.
type File struct{ f *os.File }

// Create makes a file that must not exist yet. The caller syncs its folder.
func Create(path string) (*File, error) { return open("create", path, os.O_CREATE|os.O_EXCL) }

// Mark makes an empty file, and its folder, and reports whether the file is new. Of several at once, one is first.
func Mark(path string) (first bool, err error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return false, err
	}
	f, err := Create(path)
	if err != nil {
		return false, errs.Except(err, fs.ErrExist)
	}
	return true, f.Close()
}

// Open opens an existing file.
func Open(path string) (*File, error) { return open("open", path, 0) }

func open(op, path string, flags int) (*File, error) {
	var f *os.File
	err := do(op, path, func() (err error) {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|flags, FileMode)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &File{f}, nil
}

// Write appends to the file.
func (f *File) Write(p []byte) (n int, err error) {
	err = do("write", f.f.Name(), func() (err error) {
		n, err = f.f.Write(p)
		return err
	})
	return n, err
}

// Sync makes the file's content durable. A failed sync must not be retried: the
// kernel may have dropped the pages.
func (f *File) Sync() error { return do("sync", f.f.Name(), f.f.Sync) }

// Truncate cuts the file to size bytes.
func (f *File) Truncate(size int64) error {
	return do("truncate", f.f.Name(), func() error { return f.f.Truncate(size) })
}

// Close closes the file.
func (f *File) Close() error { return f.f.Close() }

// Sync makes a file's content, or a folder's list of names, durable.
func Sync(path string) error {
	return do("sync", path, func() error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(f.Sync(), f.Close())
	})
}

// MkdirAll makes a folder and its missing parents, durably.
func MkdirAll(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(path)
	if parent != path {
		if err := MkdirAll(parent); err != nil {
			return err
		}
	}
	if err := do("mkdir", path, func() error { return os.MkdirAll(path, DirMode) }); err != nil {
		return err
	}
	return Sync(parent)
}

// Writable returns why one of the paths that exist may not be written, going by
// its permissions and its file system.
func Writable(paths ...string) error {
	for _, path := range paths {
		if err := unix.Access(path, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return &fs.PathError{Op: "write", Path: path, Err: err}
		}
	}
	return nil
}

// Refused reports whether err says that this process may not write somewhere.
func Refused(err error) bool { return errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EROFS) }

// Remove deletes a file, or a folder and all in it. A missing one is no error.
func Remove(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return do("remove", path, func() error { return os.RemoveAll(path) })
}

// Link gives a file a second name. The caller syncs its folder.
func Link(path, name string) error {
	return do("create", name, func() error { return unsupported(os.Link(path, name)) })
}

// Exchange has two folders change places, in one step and durably.
func Exchange(a, b string) error {
	if err := do("rename", b, func() error { return unsupported(exchange(a, b)) }); err != nil {
		return err
	}
	return errors.Join(Sync(filepath.Dir(a)), Sync(filepath.Dir(b)))
}

// unsupported adds [errors.ErrUnsupported] to the ways in which file systems refuse to link or to exchange.
func unsupported(err error) error {
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.EXDEV) || errors.Is(err, unix.EPERM) {
		return errors.Join(err, errors.ErrUnsupported)
	}
	return err
}

// Rename moves a file, and makes its new name durable.
func Rename(from, to string) error {
	if err := do("rename", to, func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	return Sync(filepath.Dir(to))
}

// TempSuffix ends the name of a file that a crash in [Replace] leaves behind.
const TempSuffix = ".tmp"

// WriteFile is [Replace] for content that is at hand.
func WriteFile(path string, data []byte) error {
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Replace gives a file the content that fill writes, in one step and durably. It
// makes the file's folder if need be.
func Replace(path string, fill func(io.Writer) error) error {
	if err := MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	var f *os.File
	err := do("create", path, func() (err error) {
		f, err = os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+TempSuffix)
		return err
	})
	if err != nil {
		return err
	}
	temp := &File{f}
	buffered := bufio.NewWriterSize(temp, 64<<10)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, Remove(f.Name()))
	}
	return nil
}
