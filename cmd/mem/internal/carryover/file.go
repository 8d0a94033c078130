// Package carryover keeps the two files that carry work across a loss of
// context: the contract, across a compaction, and the handover, across a fresh
// start. Both live in the checkout and stay out of git. Neither ever stands in
// for the other.
package carryover

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/userfile"
)

// maxBytes bounds a file that is read whole into an agent's context.
const maxBytes = 256 << 10

// file is a name below a folder. Anyone can write a repository, so a symbolic
// link is never followed out of that folder.
type file struct{ root, name string }

// fileAt returns the file at path, which counts from root unless it is absolute.
func fileAt(root, path string) file {
	if filepath.IsLocal(path) {
		return file{root, filepath.Clean(path)}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	return file{filepath.Dir(path), filepath.Base(path)}
}

// Path returns where the file is, or would be.
func (f file) Path() string { return filepath.Join(f.root, f.name) }

func (f file) with(suffix string) file { return file{f.root, f.name + suffix} }

// do runs one operation on the file's folder and names the file in its error.
func (f file) do(verb string, op func(*os.Root) error) error {
	root, err := os.OpenRoot(f.root)
	if err == nil {
		defer root.Close()
		err = op(root)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", verb, f.Path(), err)
	}
	return nil
}

// read returns the file's text, which is empty if there is no such file.
func (f file) read() (string, error) {
	var data []byte
	err := f.do("read", func(root *os.Root) error {
		info, err := root.Stat(f.name)
		switch {
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			return errors.New("not a regular file")
		case info.Size() > maxBytes:
			return fmt.Errorf("larger than %d KB", maxBytes>>10)
		}
		data, err = root.ReadFile(f.name)
		return err
	})
	return string(data), errs.Except(err, fs.ErrNotExist)
}

// write replaces the file in one step, having first told git to ignore it.
func (f file) write(text string) error {
	if len(text) > maxBytes {
		return fmt.Errorf("write %s: larger than %d KB", f.Path(), maxBytes>>10)
	}
	if err := errors.Join(f.keepOutOfGit(), os.MkdirAll(f.root, 0o700)); err != nil {
		return err
	}
	return f.do("write", func(root *os.Root) error {
		if err := root.MkdirAll(filepath.Dir(f.name), 0o755); err != nil {
			return err
		}
		temp := f.name + "." + rand.Text()
		out, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		_, err = out.WriteString(text)
		if err = errors.Join(err, out.Sync(), out.Close()); err == nil {
			err = root.Rename(temp, f.name)
		}
		if err != nil {
			return errors.Join(err, root.Remove(temp))
		}
		return nil
	})
}

// remove deletes the file and reports whether there was one.
func (f file) remove() (bool, error) {
	err := f.do("delete", func(root *os.Root) error { return root.Remove(f.name) })
	return err == nil, errs.Except(err, fs.ErrNotExist)
}

// keepOutOfGit lists the file, and those that start with its name, in the
// repository's own exclude file, which no commit shares.
func (f file) keepOutOfGit() error {
	checkout, ok := git.Find(f.root)
	if !ok {
		return nil
	}
	name, err := filepath.Rel(checkout.Root, f.Path())
	if err != nil || !filepath.IsLocal(name) {
		return err
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	pattern := "/" + literal.Replace(filepath.ToSlash(name))

	path := filepath.Join(checkout.Common, "info", "exclude")
	data, err := userfile.Read(path)
	if err != nil || slices.Contains(strings.Split(string(data), "\n"), pattern) {
		return err
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	return userfile.Write(path, fmt.Appendf(data, "%s\n%[1]s.*\n", pattern), 0o644)
}
