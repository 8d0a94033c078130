// Package userfile replaces a file in one step, the way its owner would want
// it done: a symbolic link stays a link, and the file keeps its mode. It is for
// the user's files, and for those of mem's own that are no part of a log or an index.
package userfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mem-engine/mem/internal/errs"
)

// Read returns the content of a regular file, and nil if there is none at path.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errs.Except(err, fs.ErrNotExist)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.ReadFile(path)
}

// Write makes data the content of path. A reader sees the old content or the
// new, never a part. A new file gets the given mode, and its folder is made if
// need be. A file that its owner made read-only is refused.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := replace(Target(path), data, mode); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// ReadJSON returns the value that a file of mem's own holds, and the zero value if it is missing or damaged.
func ReadJSON[T any](path string) (value T) {
	if data, err := Read(path); err != nil || json.Unmarshal(data, &value) != nil {
		return *new(T)
	}
	return value
}

// WriteJSON is [Write] for a private file that holds a value.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Write(path, append(data, '\n'), 0o600)
}

// Target returns the file that path leads to, which need not exist.
func Target(path string) string {
	const maxLinks = 40
	for range maxLinks {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		path = link
	}
	return path
}

func replace(path string, data []byte, mode fs.FileMode) (err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		// A folder can be entered by whoever can read the file.
		if err := os.MkdirAll(filepath.Dir(path), mode|mode&0o444>>2); err != nil {
			return err
		}
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("not a regular file")
	case info.Mode()&0o200 == 0:
		return errors.New("the file is read-only")
	default:
		mode = info.Mode().Perm()
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
