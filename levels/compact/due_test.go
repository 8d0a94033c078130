package compact_test

import (
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
)

func TestNothingToCompactChangesNothing(t *testing.T) {
	engines(t, func(t *testing.T, m *model) {
		rec := &recorder{}
		opts := options(m, 2, 10)
		opts.Recorder = rec
		session := talk{}.exchanges(0, 12).user("and one more")
		result := first(t, session, opts)
		assert.Equal(t, compact.NothingNew, result.Outcome)
		assert.Equal(t, compact.State{}, result.State)
		assert.Equal(t, encode(session), encode(result.Messages))
		assert.Zero(t, result.Usage.Calls)
		assert.Equal(t, &recorder{}, rec)
	})
}

// reporting returns a session in which the provider reported figures with some messages.
func reporting(t *testing.T, messages talk, tokens map[int]int) compact.Session {
	session, err := compact.NewSession(messages)
	require.NoError(t, err)
	for i, n := range tokens {
		session.Messages[i].Tokens = n
	}
	return session
}

func TestDueGoesByTheLatestFigureThatStillHolds(t *testing.T) {
	opts := options(nil, 0, 1)
	opts.Window = 10_000
	outcome := func(session compact.Session, state compact.State) compact.Result {
		due, err := session.Due(t.Context(), state, opts)
		require.NoError(t, err)
		result, err := session.Compact(t.Context(), state, opts)
		require.NoError(t, err)
		assert.Equal(t, due, result.Outcome == compact.Compacted)
		return result
	}
	six := talk{}.exchanges(0, 6)
	assert.Equal(t, compact.NotDue, outcome(reporting(t, six, map[int]int{11: 7900}), compact.State{}).Outcome)
	full := outcome(reporting(t, six, map[int]int{11: 8100}), compact.State{})
	assert.Equal(t, compact.Compacted, full.Outcome)

	after := outcome(reporting(t, six.exchanges(6, 8), map[int]int{11: 8100}), full.State)
	assert.Equal(t, compact.NotDue, after.Outcome, "the figure from before our compaction is stale")
	assert.Contains(t, summaryMessage(t, after), full.Summary)
	assert.Equal(t, compact.Compacted, outcome(reporting(t, six.exchanges(6, 8), map[int]int{15: 8100}), full.State).Outcome)

	hosts := reporting(t, six, map[int]int{7: 9900})
	hosts.Messages[8].Summary = true
	assert.Equal(t, compact.NotDue, outcome(hosts, compact.State{}).Outcome, "and so is one from before the host's")
}

func TestContextIsCountedInTokensAndNotCharacters(t *testing.T) {
	noise := make([]byte, 3000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	size := func(message object) int {
		opts := compact.DefaultOptions()
		opts.Window = 1 << 20
		return first(t, talk{}.add(message), opts).Tokens
	}
	text := func(s string) int {
		return size(object{"role": "user", "content": string([]rune(strings.Repeat(s, 4000))[:4000])})
	}
	english := text("Please check that the tests still pass. ")
	assert.InDelta(t, 950, english, 300)
	assert.Greater(t, text("请确认所有的测试仍然通过。"), 2*english)
	assert.Greater(t, text("🎉🚀🧪🔥"), 3*english)
	assert.Greater(t, text(base64.StdEncoding.EncodeToString(noise)), 2*english)

	image := object{"type": "image_url", "image_url": object{"url": "data:image/png;base64," + strings.Repeat("A1b2", 100_000)}}
	assert.Less(t, size(object{"role": "user", "content": []object{image}}), 2000)
}

func TestWhatCannotFitIsSaidAndNotTriedAgain(t *testing.T) {
	m := newModel()
	opts := options(m, 0, 2)
	opts.Window = 1000
	session := talk{}.exchanges(0, 5).user(strings.Repeat("a very long request ", 500)).assistant("ok")
	result := first(t, session, opts)
	assert.ErrorIs(t, errors.Join(result.Warnings...), compact.ErrCannotFit)
	assert.Equal(t, 1, result.Usage.Calls)

	again := run(t, session, result.State, opts)
	assert.ErrorIs(t, errors.Join(again.Warnings...), compact.ErrCannotFit)
	assert.Equal(t, compact.NothingNew, again.Outcome)
	assert.Zero(t, again.Usage.Calls)

	opts.Pins = []string{strings.Repeat("pinned ", 1000)}
	failed, err := compact.Compact(t.Context(), session, compact.State{}, opts)
	assert.ErrorIs(t, err, compact.ErrCannotFit)
	assert.Zero(t, failed.Usage.Calls)
}
