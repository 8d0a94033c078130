package carryover

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneOfManyTakesTheHandover(t *testing.T) {
	handover := HandoverAt(t.TempDir())
	require.NoError(t, handover.Write("note"))

	broken := errors.New("closed pipe")
	_, err := handover.Take(func(string) error { return broken })
	require.ErrorIs(t, err, broken)
	pending, err := handover.Peek()
	require.NoError(t, err)
	require.Equal(t, "note", pending, "what was not delivered is still pending")

	var deliveries atomic.Int32
	var takers sync.WaitGroup
	for range 8 {
		takers.Go(func() {
			_, err := handover.Take(func(string) error { deliveries.Add(1); return nil })
			assert.NoError(t, err)
		})
	}
	takers.Wait()
	assert.EqualValues(t, 1, deliveries.Load())
}
