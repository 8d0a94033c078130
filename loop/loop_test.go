package loop_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/scripted"
	"github.com/mem-engine/mem/memory"
)

type turns []memory.Turn

func (t *turns) Record(_ context.Context, turn memory.Turn) error {
	*t = append(*t, turn)
	return nil
}

// rows returns one input for each sha.
func rows(shas ...memory.SHA) []loop.Input {
	var inputs []loop.Input
	for _, sha := range shas {
		inputs = append(inputs, loop.Input{Rows: []memory.Row{{SHA: sha}}})
	}
	return inputs
}

func entry(text string, evidence ...memory.SHA) memory.Entry {
	return memory.Entry{Text: text, Evidence: evidence}
}

func update(entries ...memory.Entry) loop.Reply { return loop.Reply{Update: true, Entries: entries} }

func run(t *testing.T, spec loop.Spec, inputs []loop.Input, replies ...loop.Reply) (loop.Result, turns) {
	t.Helper()
	var recorded turns
	result, err := loop.RunLoop(t.Context(), spec, loop.Inputs(inputs...), scripted.New(replies...), &recorded)
	require.NoError(t, err)
	return result, recorded
}

func TestUpdateGateKeepsTheEntries(t *testing.T) {
	result, recorded := run(t, loop.Spec{Level: memory.L1}, rows("a", "b"),
		update(entry("kept", "a")), loop.Reply{Entries: []memory.Entry{entry("ignored", "b")}})

	assert.Equal(t, []memory.Entry{entry("kept", "a")}, result.Memory.Entries)
	assert.True(t, recorded[0].Changed)
	assert.False(t, recorded[1].Changed)
}

func TestExitGateCountsOnlyWhenOn(t *testing.T) {
	script := []loop.Reply{{}, {Exit: true}, {}}

	result, _ := run(t, loop.Spec{ExitGate: true}, rows("a", "b", "c"), script...)
	assert.Equal(t, 2, result.Turns)
	assert.Equal(t, 2, result.ExitTurn)

	result, recorded := run(t, loop.Spec{}, rows("a", "b", "c"), script...)
	assert.Equal(t, 3, result.Turns)
	assert.Zero(t, result.ExitTurn)
	assert.True(t, recorded[1].Exit, "the gate is still recorded")
}

func TestCitedParentsFollowTheEntries(t *testing.T) {
	_, recorded := run(t, loop.Spec{Level: memory.L1}, rows("a", "b", "c"),
		update(entry("one", "a")), update(entry("one", "a")), update(entry("two", "c", "b"), entry("three", "c")))

	assert.False(t, recorded[1].Changed, "the same entries make no node")
	last := recorded[2].Memory
	assert.Equal(t, []memory.SHA{"c", "b"}, last.Parents)
	assert.Equal(t, recorded[0].Memory.SHA, last.Prev)
	assert.Equal(t, last.Sum(), last.SHA)
}

func TestConsumedParentsGrowWithEveryTurn(t *testing.T) {
	_, recorded := run(t, loop.Spec{Parents: loop.Consumed}, rows("a", "b"), loop.Reply{}, loop.Reply{})

	assert.Equal(t, []memory.SHA{"a"}, recorded[0].Memory.Parents)
	assert.Equal(t, []memory.SHA{"a", "b"}, recorded[1].Memory.Parents)
}

func TestBudgetDropsFromTheEndByCharacters(t *testing.T) {
	result, _ := run(t, loop.Spec{Budget: 6}, rows("a"),
		update(entry("日本語"), entry("never fits"), entry("ab"), entry("cd"), entry("e")))

	assert.Equal(t, []memory.Entry{entry("日本語"), entry("ab")}, result.Memory.Entries)
}

func TestExcludedEntriesNeitherEnterNorLeave(t *testing.T) {
	wrong, right := entry("wrong"), entry("right")
	spec := loop.Spec{
		Start:   memory.Memory{SHA: "start", Entries: []memory.Entry{wrong, right}},
		Exclude: func(e memory.Entry) bool { return e.Text == "wrong" },
	}
	input := loop.Input{Memories: []memory.Memory{{SHA: "m", Entries: []memory.Entry{wrong}}}}
	client := scripted.New(update(right, wrong))

	result, err := loop.RunLoop(t.Context(), spec, loop.Inputs(input), client, nil)
	require.NoError(t, err)

	request := client.Requests()[0]
	assert.Equal(t, []memory.Entry{right}, request.Entries)
	assert.Empty(t, request.Input.Memories[0].Entries)
	assert.Equal(t, []memory.Entry{right}, result.Memory.Entries)
	assert.Len(t, input.Memories[0].Entries, 1, "the caller's input is untouched")
}

func TestEmptyRunGivesAnEmptyNode(t *testing.T) {
	result, _ := run(t, loop.Spec{Level: memory.L1, Question: memory.Question{ID: "q"}}, nil)

	assert.Equal(t, result.Memory.Sum(), result.Memory.SHA)
	assert.Equal(t, "q", result.Memory.Question.ID)
}

func TestFailureKeepsTheLastGoodTurn(t *testing.T) {
	client := scripted.New(update(entry("one", "a")))
	result, err := loop.RunLoop(t.Context(), loop.Spec{}, loop.Inputs(rows("a", "b")...), client, nil)

	require.ErrorIs(t, err, scripted.ErrExhausted)
	assert.Equal(t, 1, result.Turns)
	assert.Equal(t, []memory.Entry{entry("one", "a")}, result.Memory.Entries)
}

type brokenRecorder struct{ err error }

func (b brokenRecorder) Record(context.Context, memory.Turn) error { return b.err }

func TestUnrecordedTurnDoesNotCount(t *testing.T) {
	full := errors.New("disk full")
	result, err := loop.RunLoop(t.Context(), loop.Spec{}, loop.Inputs(rows("a")...), scripted.New(update(entry("one"))), brokenRecorder{full})

	require.ErrorIs(t, err, full)
	assert.Zero(t, result.Turns)
	assert.Empty(t, result.Memory.Entries)
}

func TestCancelledRunAsksNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	client := scripted.New(loop.Reply{})

	_, err := loop.RunLoop(ctx, loop.Spec{}, loop.Inputs(rows("a")...), client, nil)
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, client.Requests())
}
