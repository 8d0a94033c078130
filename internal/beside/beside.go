// Package beside runs work beside its caller, and hands a panic in it back as an
// error. In a plain goroutine nobody could recover from one, and it would end the process.
package beside

import (
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Catch calls fn, and returns its error or its panic. As after a crash, the stack follows a blank line.
func Catch(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
		}
	}()
	return fn()
}

// Go starts fn, and returns where its outcome will be. Nobody need wait for that.
func Go(fn func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- Catch(fn) }()
	return done
}

// Until returns fn's outcome, or the context's cause if that ends first. Then fn may still be at work.
func Until(ctx context.Context, fn func() error) error {
	select {
	case err := <-Go(fn):
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Each calls fn for all the values, at most limit at once, and returns the first failure.
func Each[T any](values []T, limit int, fn func(T) error) error {
	var group errgroup.Group
	group.SetLimit(max(limit, 1))
	for _, value := range values {
		group.Go(func() error { return Catch(func() error { return fn(value) }) })
	}
	return group.Wait()
}
