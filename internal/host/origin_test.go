package host

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

func TestAGrowingFileKeepsItsShas(t *testing.T) {
	for _, name := range []string{"claude.jsonl", "codex-old.jsonl", "pi.jsonl"} {
		content := sample(t, name)
		all := shas(read(t, content).Rows)
		for size := strings.Index(content, "\n"); size < len(content); size += 37 {
			file := read(t, content[:size])
			require.Empty(t, file.Skips, "a half-written line is no fault")
			for i, row := range file.Rows {
				require.Equal(t, all[i], row.SHA, "%s cut at %d", name, size)
			}
		}
	}
}

func TestAForkRepeatsItsParentsShas(t *testing.T) {
	for name, changes := range map[string][]string{
		"claude.jsonl":  {"claude-session", "fork"},
		"codex.jsonl":   {"codex-session", "fork", "2026-03-02", "2026-04-04"},
		"pi.jsonl":      {"pi-session", "fork", `"type":"message"`, `"type":"message","id":"1a2b3c4d"`},
		"opencode.json": {"ses_1", "ses_2", "msg_", "msg_copy_"},
		"openai.json":   {"Be useful.", "Another system prompt."},
	} {
		content := sample(t, name)
		assert.Equal(t, shas(read(t, content).Rows), shas(read(t, strings.NewReplacer(changes...).Replace(content)).Rows), name)
	}
	assert.Equal(t, shas(read(t, sample(t, "gemini.json")).Rows), shas(read(t, sample(t, "gemini.jsonl")).Rows))
}

func TestTwoYesAreTwo(t *testing.T) {
	one := read(t, says("user", "Add a timer."), says("user", "yes"), says("user", "yes")).Rows
	other := read(t, says("user", "Add a bell."), says("user", "yes")).Rows
	assert.NotEqual(t, one[1].SHA, one[2].SHA)
	assert.NotEqual(t, one[1].SHA, other[1].SHA)
	assert.NotEqual(t, one[1].Session, other[1].Session)
}

func TestARewriteChangesOnlyWhatWasRewritten(t *testing.T) {
	for name, word := range map[string]string{"openai.json": "make test", "claude.jsonl": "Looking", "notes.md": "rings"} {
		content := sample(t, name)
		before, after := read(t, content).Rows, read(t, strings.Replace(content, word, "other", 1)).Rows
		require.Len(t, after, len(before))
		for i, row := range before {
			assert.Equal(t, strings.Contains(row.Text, word), row.SHA != after[i].SHA, row.Text)
		}
	}
}

func TestMessagesAreTheSameInEveryContainer(t *testing.T) {
	a, b := says("user", "Add a timer."), says("assistant", "Done.")
	want := read(t, a, b).Rows
	for _, content := range []string{"[" + a + "," + b + "]", `{"messages":[` + a + "," + b + "]}", `{"history":[` + a + "," + b + "]}", a + b} {
		got := read(t, content).Rows
		assert.Equal(t, shas(want), shas(got))
		assert.Equal(t, want[0].Session, got[0].Session)
	}
}

func TestConversationsThatOpenAlikeAreToldApart(t *testing.T) {
	conversation := func(offer string) []memory.Row {
		return read(t, says("user", "What next?"), says("assistant", offer), says("user", "yes")).Rows
	}
	one, other := conversation("Shall I add a timer?"), conversation("Shall I add a bell?")
	assert.Equal(t, one[0].SHA, other[0].SHA, "either could be a fork of the other")
	assert.NotEqual(t, one[2].SHA, other[2].SHA)
	assert.NotEqual(t, one[2].Session, other[2].Session)
	assert.Equal(t, one[0].Session, one[2].Session)
}

func TestShortIDsWithoutTimesDoNotMergeTwoYes(t *testing.T) {
	yesTo := func(offer string) memory.SHA {
		return read(t, claudeSays("assistant", "a1", "", offer), claudeSays("user", "u1", "a1", "yes")).Rows[1].SHA
	}
	assert.NotEqual(t, yesTo("Shall I add a timer?"), yesTo("Shall I add a bell?"))
}
