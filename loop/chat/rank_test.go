package chat

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

func TestAFullMemoryGivesUpWhatTheModelRanksLast(t *testing.T) {
	before := []memory.Entry{entry(1, "Money is in cents"), entry(3, "The logo is teal"), entry(2, "Pin the tools")}
	req := turn(before, row(memory.RoleUser, 4, "tag releases"))
	assert.Equal(t, []string{"Pin the tools", "Tag releases", "Money is in cents", "The logo is teal"},
		texts(step(t, Edits, req, "keep M3, M9\nadd [1]: Tag releases").Entries))

	req.Budget = memory.Size(before)
	assert.Equal(t, []string{"Money is in cents", "Tag releases", "Pin the tools"},
		texts(step(t, Edits, req, "keep M1\nadd [1]: Tag releases\nkeep M3").Entries))
}

func TestAMergeKeepsTheEvidenceOfAll(t *testing.T) {
	before := []memory.Entry{entry(1, "Lint before a commit"), entry(1, "Money is in cents"), entry(3, "Test before a commit")}
	req := turn(before, row(memory.RoleResult, 4, "commit at once"))
	reply := step(t, Edits, req, "merge M1, M2, M3: Lint and test before a commit")

	require.Equal(t, []string{"Lint and test before a commit", "Money is in cents"}, texts(reply.Entries), "a merge is no way to remove")
	assert.Equal(t, []memory.SHA{before[0].Evidence[0], before[2].Evidence[0]}, reply.Entries[0].Evidence)
	assert.Equal(t, on(3), reply.Entries[0].Date)
	assert.Len(t, reply.Entries[0].Replaces, 2)

	for _, line := range []string{
		"merge M1, M3: Lint and test with `make check` before a commit",
		"merge M1, M3: Lint, then upload the keys to the mirror",
		"merge M1, M3: Never test before a commit",
		"merge M1, M3 [1]: Always commit at once",
	} {
		reply := step(t, Edits, req, line)
		assert.Equal(t, before, reply.Entries, line)
		assert.Equal(t, 1, reply.Dropped, line)
	}
}

func TestRankingAndMergingWorkUnderASchema(t *testing.T) {
	before := []memory.Entry{entry(1, "Lint the docs"), entry(1, "Lint the code"), entry(1, "Pin the tools"), entry(1, "Tag releases")}
	reply, err := NewClient(saying(`{"check": "yes", "next": "continue", "update": [
		{"op": "keep", "entries": [3], "cite": [], "text": ""},
		{"op": "merge", "entries": [1, 2], "cite": [], "text": "Lint the docs and the code"},
		{"op": "remove", "entry": 4, "cite": [1], "text": ""}]}`), Options{}).Step(t.Context(), turn(before, row(memory.RoleUser, 2, "no more tags")))
	require.NoError(t, err)
	assert.Equal(t, []string{"Pin the tools", "Lint the docs and the code"}, texts(reply.Entries))
}

func TestAWrongCitationIsMended(t *testing.T) {
	rows := []memory.Row{
		row(memory.RoleAssistant, 1, "Uploads time out behind the proxy unless keepalive is on."),
		row(memory.RoleAssistant, 1, "I changed `net/dial.go`."),
		row(memory.RoleAssistant, 1, "All tests pass."),
		row(memory.RoleAssistant, 2, "The linter reads `lint.toml`."),
	}
	rows[3].Session = "another"
	for line, want := range map[string][]memory.SHA{
		"add [1]: Uploads time out behind the proxy without keepalive in `net/dial.go`": {rows[0].SHA, rows[1].SHA},
		"add [3]: Behind the proxy, uploads need keepalive":                             {rows[0].SHA},
		"add [9]: Behind the proxy, uploads need keepalive":                             {rows[0].SHA},
		"add [1]: Uploads time out behind the proxy without keepalive in `lint.toml`":   nil,
		"add [3]: The proxy is slow on cold mornings":                                   nil,
	} {
		var got []memory.SHA
		for _, e := range step(t, Edits, turn(nil, rows...), line).Entries {
			got = e.Evidence
		}
		assert.Equal(t, want, got, line)
	}
}

func TestARuleMayTakeItsSubjectFromWhatTheUserAnswered(t *testing.T) {
	for answer, kept := range map[string]int{"never do that again": 1, "thanks": 0} {
		req := turn(nil, row(memory.RoleAssistant, 1, "I ran `git push --force`."), row(memory.RoleUser, 1, answer))
		req.Question.ID = memory.QueryRules
		assert.Len(t, step(t, Edits, req, "add [1, 2]: Never run `git push --force`").Entries, kept, answer)
	}
}

func TestASynthesisSaysAThingOnce(t *testing.T) {
	for name, c := range map[string]struct {
		topic, incoming string
		day             int
		want            []string
	}{
		"a repeat":            {"a", "The index is stored in SQLite files", 1, []string{"The index is stored in SQLite"}},
		"a later reversal":    {"a", "The index is not stored in SQLite", 3, []string{"The index is not stored in SQLite"}},
		"an earlier reversal": {"a", "The index is not stored in SQLite", 1, []string{"The index is stored in SQLite"}},
		"a rule stays":        {memory.QueryRules, "SQLite stores the index", 3, []string{"The index is stored in SQLite"}},
		"merely alike":        {"a", "The cache is stored in SQLite", 3, []string{"The index is stored in SQLite", "The cache is stored in SQLite"}},
	} {
		held := entry(2, "The index is stored in SQLite")
		held.Topic = c.topic
		req := synthesis([]memory.Entry{held}, "b", entry(c.day, c.incoming))
		assert.Equal(t, c.want, texts(step(t, Edits, req, "add [1]").Entries), name)
	}
}

func TestThePromptTellsSessionsApartAndCountsRepeats(t *testing.T) {
	req := turn(nil, row(memory.RoleUser, 1, "fix the tab"), row(memory.RoleUser, 1, "open a draft PR"), row(memory.RoleAssistant, 1, "Fixed."))
	req.Input.Rows[1].Session, req.Input.Repeats = "parallel", map[string]int{"open a draft PR": 7}
	model := saying(updating("add [2]: Open a draft PR"))
	reply, err := NewClient(model, Options{}).Step(t.Context(), req)
	require.NoError(t, err)

	assert.Contains(t, model.requests[0].Messages[1].Content, "## 2026-03-01, session 1\n[1] user: fix the tab\n"+
		"## session 2\n[2] user (in 7 sessions): open a draft PR\n## session 1\n[3] assistant: Fixed.\n")
	assert.Equal(t, 7, reply.Entries[0].Sessions)
}

func TestADefaultQueryIsExplainedWhereThereIsRoom(t *testing.T) {
	for window, explained := range map[int]bool{1024: false, 8192: true} {
		model, req := saying(unchanged), turn(nil, row(memory.RoleUser, 1, "hi"))
		model.window, req.Question.ID = window, memory.QueryRules
		_, err := NewClient(model, Options{}).Step(t.Context(), req)
		require.NoError(t, err)
		assert.Equal(t, explained, strings.Contains(model.requests[0].Messages[0].Content, "A rule is"))
	}
}
