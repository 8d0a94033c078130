package compact_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

func TestOneRequestMergesAllNewMemoriesIntoTheStandingSummary(t *testing.T) {
	m, rec := newModel(), &recorder{}
	opts := options(m, 0, 0)
	opts.ChunkChars, opts.Recorder = 1, rec
	before := first(t, talk{}.exchanges(0, 1), opts)
	result := run(t, talk{}.exchanges(0, 4), before.State, opts)

	require.Len(t, m.merges, 1)
	assert.InDelta(t, 0.1, *m.merges[0].Temperature, 1e-9)
	assert.Regexp(t, `(?s)<standing>\nNOTES-1\n.*NOTES-2.*NOTES-3.*NOTES-4`, sent(m.merges...))
	assert.NotContains(t, sent(m.merges...), "question 0", "level 2 never sees a row")
	assert.Equal(t, "MERGED-1", result.Summary)

	standing := result.State.Standing
	assert.Equal(t, memory.L2, standing.Level)
	assert.Empty(t, standing.Question.ID)
	assert.Equal(t, before.State.Standing.SHA, standing.Prev)
	var epochs []memory.SHA
	for _, r := range rec.runs[2:5] {
		epochs = append(epochs, r.Turns[0].Memory.SHA)
	}
	assert.Equal(t, epochs, standing.Parents)
	assert.False(t, rec.runs[5].Spec.ExitGate)

	again := run(t, talk{}.exchanges(0, 4), result.State, opts)
	assert.Equal(t, compact.NothingNew, again.Outcome)
	assert.Zero(t, again.Usage.Calls)
	assert.Len(t, rec.runs, 6)
	assert.Equal(t, result.State, again.State)
}

func TestSummariesStandSideBySideUntilTheModelIsBack(t *testing.T) {
	for name, away := range map[string]func(chat.Request) (string, error){"down": fails(errors.New("refused")), "silent": says("")} {
		t.Run(name, func(t *testing.T) {
			m, rec := newModel(), &recorder{}
			healthy := m.merge
			opts := options(m, 0, 0)
			opts.Recorder = rec
			first(t, talk{}.exchanges(0, 1), opts)
			m.merge = away
			first(t, talk{}.exchanges(0, 2), opts)
			result := first(t, talk{}.exchanges(0, 3), opts)

			assert.Equal(t, "NOTES-1\n\n## Since the last summary\n\nNOTES-2\n\nNOTES-3", result.Summary)
			assert.Equal(t, compact.Compacted, result.Outcome)
			assert.False(t, result.State.Merged())
			assert.ErrorIs(t, errors.Join(result.Warnings...), compact.ErrNotMerged)
			assert.Contains(t, sent(m.summaries[2]), "NOTES-2", "the carry has what is unmerged")
			assert.Len(t, rec.runs, 4, "a failed merge writes no node")

			m.merge = healthy
			result = first(t, talk{}.exchanges(0, 3), opts)
			assert.Equal(t, "MERGED-3", result.Summary)
			assert.True(t, result.State.Merged())
			assert.Equal(t, 3, result.State.Epochs)
			assert.Len(t, m.summaries, 3)
			assert.Regexp(t, `(?s)NOTES-1.*NOTES-2.*NOTES-3`, sent(m.merges[2]))
		})
	}
}

func TestLongUnmergedSummariesAreLoadedAsADigest(t *testing.T) {
	m := newModel()
	m.merge = fails(errors.New("refused"))
	m.summarise = func(chat.Request) (string, error) {
		return fmt.Sprintf("## Instructions\n- Never push.\n## State\n- Step %d is done.\n- %s", len(m.summaries), strings.Repeat("Padding. ", 50)), nil
	}
	opts := options(m, 0, 0)
	opts.SummaryChars = 600
	var result compact.Result
	for i := 1; i <= 12; i++ {
		result = run(t, talk{}.exchanges(0, i), result.State, opts)
		assert.LessOrEqual(t, utf8.RuneCountInString(result.Summary), 3*600)
	}
	assert.LessOrEqual(t, utf8.RuneCountInString(result.Summary), 600)
	assert.Contains(t, result.Summary, "Step 12 is done.")
	assert.Equal(t, 1, strings.Count(result.Summary, "Never push."))

	m.merge = says("MERGED")
	run(t, talk{}.exchanges(0, 12), result.State, opts)
	for i := 1; i <= 12; i++ {
		assert.Contains(t, sent(m.merges[len(m.merges)-1]), fmt.Sprintf("Step %d is done.", i), "the quotes lost nothing for the merge")
	}
}

// hanging summarises, and never answers a merge.
type hanging struct{ *model }

func (h hanging) Complete(ctx context.Context, req chat.Request) (chat.Response, error) {
	if req.Temperature == nil {
		return h.model.Complete(ctx, req)
	}
	<-ctx.Done()
	return chat.Response{}, ctx.Err()
}

func TestMergeHasATimeout(t *testing.T) {
	opts := options(nil, 0, 0)
	opts.Model, opts.ChunkChars, opts.MergeTimeout = hanging{newModel()}, 1, time.Millisecond
	result := first(t, talk{}.exchanges(0, 2), opts)
	assert.ErrorIs(t, errors.Join(result.Warnings...), context.DeadlineExceeded)
	assert.Equal(t, "## Since the last summary\n\nNOTES-1\n\nNOTES-2", result.Summary)
}

func TestMergeSplitsWhenAServerOfUnknownWindowIsFull(t *testing.T) {
	m := newModel()
	var folded string
	m.merge = func(req chat.Request) (string, error) {
		if strings.Count(sent(req), "<notes>") > 2 {
			return "", chat.ErrContextFull
		}
		folded += sent(req)
		return "MERGED", nil
	}
	opts := options(m, 0, 0)
	opts.ChunkChars = 1
	assert.True(t, first(t, talk{}.exchanges(0, 7), opts).State.Merged())
	for i := 1; i <= 7; i++ {
		assert.Equal(t, 1, strings.Count(folded, fmt.Sprintf("NOTES-%d\n", i)))
	}
}

func TestMergeKeepsTheTurnsThatSucceeded(t *testing.T) {
	m := newModel()
	m.window = 4096
	m.summarise = says(strings.Repeat("a note ", 300))
	m.merge = func(chat.Request) (string, error) {
		if len(m.merges) == 2 {
			return "", errors.New("down")
		}
		return "MERGED", nil
	}
	opts := options(m, 0, 0)
	opts.ChunkChars, opts.SummaryChars = 1, 2400
	session := talk{}.exchanges(0, 8)
	result := first(t, session, opts)
	left := len(result.State.Unmerged)
	assert.True(t, 0 < left && left < 8, left)

	assert.True(t, run(t, session, result.State, opts).State.Merged())
	assert.Equal(t, left, strings.Count(sent(m.merges[2:]...), "<notes>"))
}

// forgetful loses every state, as a crash before the last write does.
type forgetful struct{ recorder }

func (*forgetful) Save(context.Context, memory.SHA, compact.State) error { return nil }

func TestACompletedMergeIsCached(t *testing.T) {
	m, rec := newModel(), &forgetful{}
	opts := options(m, 0, 0)
	opts.ChunkChars, opts.Recorder = 1, rec
	paid := first(t, talk{}.exchanges(0, 3), opts)
	free := first(t, talk{}.exchanges(0, 3), opts)
	assert.Equal(t, 4, paid.Usage.Calls)
	assert.Zero(t, free.Usage.Calls)
	assert.Equal(t, paid.State.Standing, free.State.Standing)
	assert.Len(t, rec.runs, 4)
}

func TestEnginesTakeOverFromEachOther(t *testing.T) {
	m := newModel()
	session := talk{}.user("Never force-push this branch.").assistant("Understood.")
	result := first(t, session, options(nil, 0, 0))

	m.merge = says("## Instructions\n- Never force-push this branch.\n## State\nThe parser is half written.")
	result = run(t, session.exchanges(1, 2), result.State, options(m, 0, 0))
	assert.Contains(t, sent(m.summaries...), "Never force-push this branch.")
	assert.Contains(t, sent(m.merges...), "Never force-push this branch.")

	result = run(t, session.exchanges(1, 3), result.State, options(nil, 0, 0))
	for _, want := range []string{"## The user's instructions\n- Never force-push this branch.", "The parser is half written.", "question 002"} {
		assert.Contains(t, result.Summary, want)
	}
}

func TestTheMergeGoesToTheBackgroundSlot(t *testing.T) {
	m := newModel()
	opts := options(m, 0, 0)
	opts.Slot, opts.ChunkChars = new(1), 1
	first(t, talk{}.exchanges(0, 2), opts)
	require.Len(t, m.merges, 1)
	assert.Equal(t, opts.Slot, m.merges[0].Slot)
}

func TestAMergeThatFailedHalfwayIsNotCached(t *testing.T) {
	m := newModel()
	m.window, m.summarise = 4096, says(strings.Repeat("a note ", 300))
	m.merge = func(chat.Request) (string, error) {
		if len(m.merges) == 2 {
			return "", errors.New("down")
		}
		return fmt.Sprintf("MERGED-%d", len(m.merges)), nil
	}
	opts := options(m, 0, 0)
	opts.ChunkChars, opts.SummaryChars, opts.Recorder = 1, 2400, &forgetful{}
	require.False(t, first(t, talk{}.exchanges(0, 8), opts).State.Merged())

	again := first(t, talk{}.exchanges(0, 8), opts)
	assert.Equal(t, 8, strings.Count(sent(m.merges[2:]...), "<notes>"))
	assert.Equal(t, fmt.Sprintf("MERGED-%d", len(m.merges)), again.Summary)
}

func TestAReplyThatWasCutShorterIsNotReused(t *testing.T) {
	m := newModel()
	opts := options(m, 0, 0)
	opts.SummaryChars, opts.Recorder = 3, &forgetful{}
	require.Equal(t, "NOT", first(t, talk{}.exchanges(0, 2), opts).Summary)

	opts.SummaryChars = 100
	assert.Equal(t, "NOTES-2", first(t, talk{}.exchanges(0, 2), opts).Summary)
}
