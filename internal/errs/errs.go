// Package errs has the functions on errors that several packages share, and that [errors] lacks.
package errs

import (
	"errors"
	"io/fs"
	"slices"
)

// Except returns err, or nil if it is one of those that are expected.
func Except(err error, expected ...error) error {
	if slices.ContainsFunc(expected, func(target error) bool { return errors.Is(err, target) }) {
		return nil
	}
	return err
}

// WithoutPath returns the cause of an error about a file, for a message that names the file already.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
