package beside

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func faulty() error { panic("a bug") }

func TestEveryOutcomeReachesTheCaller(t *testing.T) {
	for name, run := range map[string]func(func() error) error{
		"Catch": Catch,
		"Go":    func(fn func() error) error { return <-Go(fn) },
		"Until": func(fn func() error) error { return Until(t.Context(), fn) },
		"Each":  func(fn func() error) error { return Each([]int{1, 2}, 0, func(int) error { return fn() }) },
	} {
		assert.NoError(t, run(func() error { return nil }), name)
		assert.Same(t, io.EOF, run(func() error { return io.EOF }), name)
		assert.Regexp(t, `(?s)^panic: a bug\n\n.*beside\.faulty`, run(faulty), name)
	}
}

func TestUntilGivesUpAndLeavesNoGoroutineWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancelCause(t.Context())
		late, release := errors.New("too late"), make(chan struct{})
		assert.Same(t, late, Until(ctx, func() error {
			cancel(late)
			<-release
			return faulty()
		}))
		close(release)
	})
}

func TestEachKeepsItsLimitAndGoesOnAfterAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var begun atomic.Int32
		release := make(chan struct{})
		done := Go(func() error {
			return Each(make([]int, 5), 2, func(int) error {
				begun.Add(1)
				<-release
				return faulty()
			})
		})
		synctest.Wait()
		assert.EqualValues(t, 2, begun.Load())
		close(release)
		assert.ErrorContains(t, <-done, "panic: a bug")
		assert.EqualValues(t, 5, begun.Load())
	})
}
