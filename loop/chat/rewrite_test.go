package chat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

func twentyEntries() []memory.Entry {
	var entries []memory.Entry
	for i := range 20 {
		entries = append(entries, entry(1, fmt.Sprintf("Service %d has its own queue", i)))
	}
	return entries
}

func TestRewriteKeepsOldEvidenceAndFindsNew(t *testing.T) {
	before := []memory.Entry{entry(1, "Docs are in Markdown"), entry(1, "Retries are still to do"), entry(1, "1. Lint first")}
	rows := []memory.Row{
		row(memory.RoleUser, 2, "thanks, that works"),
		row(memory.RoleUser, 2, "we install with pnpm, not npm"),
	}
	reply := step(t, Rewrite, turn(before, rows...),
		"- Install with pnpm\n- (2026-03-01) Docs are in Markdown.\n1. Lint first\n- Deploy with deploy.sh\n- Otters hold hands")

	assert.Equal(t, []memory.Entry{
		{Text: "Install with pnpm", Date: on(2), Evidence: []memory.SHA{rows[1].SHA}}, before[0], before[2],
	}, reply.Entries)
	assert.Equal(t, 2, reply.Dropped)
}

func TestRewriteKeepsAnEntryWhoseSuccessorIsInvented(t *testing.T) {
	before := []memory.Entry{entry(1, "The port is 3000")}
	reply := step(t, Rewrite, turn(before, row(memory.RoleUser, 2, "which port is it?")), "The port is 9")
	assert.Equal(t, before, reply.Entries)
	assert.Equal(t, 1, reply.Dropped)
}

func TestANoteThatTheRestIsUnchangedLosesNothing(t *testing.T) {
	for _, note := range []string{
		"[... rest unchanged ...]", "(rest of the memory unchanged)", "...", "<!-- existing entries remain the same -->",
		"All other entries stay as before.", "[Previous content preserved]", "(keep all existing entries)",
		"[Rest of file remains unchanged]",
	} {
		reply := step(t, Rewrite, turn(twentyEntries(), row(memory.RoleUser, 2, "tag releases")), "Tag releases\n"+note)
		assert.Equal(t, append([]string{"Tag releases"}, texts(twentyEntries())...), texts(reply.Entries), note)
	}
	assert.False(t, prose.IsElision("The rest of the API is unchanged"))
}

func TestARewriteThatGivesOnlyWhatIsNewLosesNothing(t *testing.T) {
	const similar = "Service 77 has its own queue"
	for _, lines := range []string{similar, similar + "\n(rest unchanged)"} {
		reply := step(t, Rewrite, turn(twentyEntries(), row(memory.RoleUser, 2, similar)), lines)
		assert.Equal(t, append([]string{similar}, texts(twentyEntries())...), texts(reply.Entries), lines)
	}
}

func TestAMemoryIsNeverReplacedBySmallTalk(t *testing.T) {
	req := turn(twentyEntries(), row(memory.RoleUser, 2, "help me with the error today"))
	for _, protocol := range []Protocol{Edits, Rewrite} {
		for _, said := range []string{"I'm sorry, I can't help with that.", "Hello! How can I help today?", "Error: upstream failed", "No answer provided."} {
			for _, answer := range []string{said, updating(said)} {
				model := saying(answer)
				_, err := NewClient(model, Options{Protocol: protocol}).Step(t.Context(), req)
				require.ErrorIs(t, err, loop.ErrBadReply, "%s: %s", protocol, answer)
				assert.Len(t, model.requests, 2)
			}
		}
	}
}

func TestRepetitionCollapsesAndSimilarLinesStay(t *testing.T) {
	var lines []string
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("TestCase%d fails on a timeout", i))
	}
	block := strings.Join(lines, "\n") + "\n"
	req := turn(nil, row(memory.RoleAssistant, 1, block))

	assert.Equal(t, lines, texts(step(t, Rewrite, req, strings.Repeat(block, 62)).Entries))
	edits := "add [1]: " + strings.Join(lines, "\nadd [1]: ") + "\n"
	assert.Equal(t, lines, texts(step(t, Edits, req, strings.Repeat(edits, 62)).Entries))
}

func TestRewriteEmptiesAMemoryOnlyWhenItSaysSo(t *testing.T) {
	req := turn([]memory.Entry{entry(1, "Retries are still to do")}, row(memory.RoleAssistant, 2, "Retries are done"))
	assert.Len(t, step(t, Rewrite, req, "").Entries, 1)
	assert.Empty(t, step(t, Rewrite, req, "(empty)").Entries)
}
