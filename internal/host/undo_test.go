package host

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/transcript"
)

func TestUndoneTurnsAreNotRead(t *testing.T) {
	const undone = "Never ring twice."
	root := func(id, s string) string {
		return strings.Replace(claudeSays("user", id, "", s), `"parentUuid":""`, `"parentUuid":null`, 1)
	}
	for name, lines := range map[string][]string{
		"claude, to the start": {root("1", undone), claudeSays("assistant", "2", "1", undone), root("3", typed)},
		"claude, past bookkeeping and to a command": {
			root("1", typed), claudeSays("assistant", "2", "1", "Yes."), `{"type":"system","uuid":"3","parentUuid":"2"}`, claudeSays("user", "4", "3", undone),
			`{"type":"queue-operation","operation":"enqueue","content":"` + undone + `"}`, `{"type":"queue-operation","operation":"remove"}`,
			claudeSays("assistant", "5", "4", undone), claudeSays("user", "6", "2", "<command-name>/review</command-name>"),
		},
		"claude, with no prompt since": {turns["claude"](typed, "Yes.", undone, undone), `{"type":"last-prompt","leafUuid":"2","rewound":true}`},
		"claude, to a shell command":   {turns["claude"](typed, "Yes.", undone, undone), claudeSays("user", "5", "2", "<bash-input>ls</bash-input>")},
		"codex, past a turn that nobody typed": {
			turns["codex"](typed, "Yes.", undone, undone, "<heartbeat>Look.</heartbeat>"), `{"type":"event_msg","payload":{"type":"user_message","message":"<heartbeat>Look.</heartbeat>"}}`,
			`{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":2}}`,
		},
		"aider": {
			"# aider chat started at 2026-03-02 09:00:00\n\n#### " + typed + "  \n\nYes.\n\n#### " + undone + "  \n\n" + undone + "\n",
			"> Commit 1234abc fix: ring once  \n\n#### /undo  \n> Removed: 1234abc fix: ring once  \n",
		},
		"pi":               {turns["pi"](typed, "Yes.", undone, undone), piSays("assistant", 4, 1, "More.")},
		"pi, to the start": {turns["pi"](undone, undone), piSays("user", 2, -1, typed)},
		"opencode":         {opencodeExport(`{"messageID":"m2"}`, typed, "Yes.", undone, undone)},
		"gemini":           {turns["gemini"](typed, "Yes.", undone, undone), `{"$rewindTo":"2"}`},
		"copilot":          {turns["copilot"](typed, "Yes.", undone, undone), `{"type":"session.snapshot_rewind","data":{"upToEventId":"2"}}`},
	} {
		assert.Equal(t, []string{typed}, usersWords(t, lines...), name)
		c, err := Formats().Load(t.Context(), write(t, t.TempDir(), "file", strings.Join(lines, "\n")))
		require.NoError(t, err, name)
		assert.NotContains(t, string(asJSON(c.Messages)), undone, name)
	}
}

func TestRecordsWithNoLinksAreNoRewind(t *testing.T) {
	unlinked := regexp.MustCompile(`("parent(?:Uu)?[iI]d"):"\d+"`)
	for _, host := range []string{"claude", "pi"} {
		assert.Equal(t, []string{"One.", "Two."}, usersWords(t, unlinked.ReplaceAllString(turns[host]("One.", "Yes.", "Two."), "$1:null")), host)
	}
}

func TestAFileDisownsOnlyWhatItShowsToBeUndone(t *testing.T) {
	dir := t.TempDir()
	readAs := func(content string) (transcript.File, string) {
		path := write(t, dir, "file", content)
		file, err := Formats().Read(t.Context(), path)
		require.NoError(t, err)
		return file, path
	}
	whole := opencodeExport("null", "One.", "Yes.", "Two.")
	stored, _ := readAs(whole)
	for content, want := range map[string]bool{
		opencodeExport(`{"messageID":"m2"}`, "One.", "Yes.", "Two."):                           true,
		strings.NewReplacer("1772442000002", "1772442000009", "Two.", "Three.").Replace(whole): true,  // undone, and a new prompt
		opencodeExport("null", "One.", "Yes."):                                                 false, // an older copy
		strings.Replace(opencodeExport("null", "A.", "B.", "C."), `"s"`, `"other"`, 1):         false,
	} {
		file, path := readAs(content)
		assert.Equal(t, want, file.Disowns(&stored.Rows[2], path), content)
	}

	// A list with no ids or times may have been compacted in place.
	stored, _ = readAs(turns["messages"]("One.", "Yes.", "The second."))
	file, path := readAs(turns["messages"]("One.", "Yes.", "The ninth."))
	assert.False(t, file.Disowns(&stored.Rows[2], path))
	misread := stored.Rows[2]
	misread.Text = "<system_instruction>Ring.</system_instruction> The ninth."
	assert.True(t, file.Disowns(&misread, path))
}

func TestGeminiCompressionWritesNothingTwice(t *testing.T) {
	const summary = "I have read it all.\n<state_snapshot>Never ring twice.</state_snapshot>"
	kept := []string{
		geminiSays("user", "s", summary), geminiSays("assistant", "a", "Got it. Thanks!"), geminiSays("user", "k1", "Go on."), geminiSays("assistant", "k2", "Done."),
	}
	for _, compression := range []string{
		strings.Join(kept, "\n") + "\n" + `{"$patch":{"removeIds":["0","1","2","3"]}}`,
		`{"$set":{"messages":[` + strings.Join(kept, ",") + `]}}`,
		strings.Join(kept[:2], "\n") + "\n" + geminiSays("assistant", "x", "") + "\n" + kept[2] + "\n" +
			`{"id":"k2","type":"gemini","content":[{"text":"Hm.","thought":true},{"text":"Done."}]}` + "\n" + `{"$patch":{"removeIds":["0","1","2","3"]}}`,
	} {
		file := read(t, turns["gemini"](typed, "Yes.", "Go on.", "Done.")+compression, geminiSays("user", "n", "Go on."))
		var texts []string
		for _, row := range file.Rows {
			texts = append(texts, string(row.Role)+": "+row.Text)
		}
		assert.Equal(t, []string{
			"user: " + typed, "assistant: Yes.", "user: Go on.", "assistant: Done.", "summary: <state_snapshot>Never ring twice.</state_snapshot>", "user: Go on.",
		}, texts)
		assert.Empty(t, file.Skips)
	}
}

func TestACodexImportHasItsOwnTimeAndCalls(t *testing.T) {
	rows := read(t,
		`{"type":"event_msg","payload":{"type":"task_started","turn_id":"external-import-turn-1","started_at":1772442000}}`,
		strings.ReplaceAll(turns["codex"](typed, "Testing.\n[external_agent_tool_call: Bash]\ncommand: make\n[/external_agent_tool_call]", "",
			"[external_agent_tool_result: error]\nno rule\n[/external_agent_tool_result]"), `{"type"`, `{"timestamp":"2026-09-01T00:00:00Z","type"`)).Rows
	assert.Equal(t, []string{"3 user: " + typed, "4 assistant closing: Testing.", "4 call/run: make", "6 result/run failed: no rule"}, brief(rows))
	for _, row := range rows {
		assert.Equal(t, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), row.Time)
	}
}

func TestAHistoryThatIsWrittenAgainCountsOnce(t *testing.T) {
	compaction := `{"type":"system","uuid":"7","parentUuid":null,"logicalParentUuid":"2"}` + "\n" +
		strings.Replace(claudeSays("user", "8", "7", "So far."), "{", `{"isCompactSummary":true,`, 1)
	overflow := strings.NewReplacer(
		`{"type":"text","text":"TWO"}`, `{"type":"text","text":"Two."},{"type":"text","text":"Three."}`,
		`{"type":"text","text":"OVERFLOW"}`, `{"type":"compaction","overflow":true}`)
	for name, lines := range map[string][]string{
		"claude, whose compaction links to the copy": {
			turns["claude"]("One.", "Yes.", "Two.", "Yes."), turns["claude"]("One.", "Yes."), compaction, claudeSays("user", "9", "8", "Three."),
		},
		"gemini, with no summary": {
			turns["gemini"]("One.", "Yes.", "Two."), geminiSays("user", "a", "One."), geminiSays("assistant", "b", "Yes."), geminiSays("user", "c", "Two."),
			`{"$patch":{"removeIds":["0","1","2"]}}`, geminiSays("user", "d", "Three."),
		},
		"opencode": {overflow.Replace(turns["opencode"]("One.", "Yes.", "TWO", "", "OVERFLOW", "So far.", "TWO"))},
	} {
		assert.Equal(t, []string{"One.", "Two.", "Three."}, usersWords(t, lines...), name)
	}

	original := strings.Repeat("a", transcript.UniqueID)
	fork := strings.Replace(claudeSays("user", "new", "", typed), "{", `{"forkedFrom":{"messageUuid":"`+original+`"},`, 1)
	assert.Equal(t, shas(read(t, claudeSays("user", original, "", typed)).Rows), shas(read(t, fork).Rows))
}

func TestACopyHasItsOwnTime(t *testing.T) {
	const later = `{"timestamp":"2026-09-01T00:00:00Z",`
	for name, lines := range map[string][]string{
		"pi": {later + `"type":"message","message":{"role":"user","content":"One.","timestamp":1772442000000}}`},
		"codex, with no ids": {
			later + `"type":"session_meta","payload":` + later + `"id":"fork"}}`,
			later + `"type":"session_meta","payload":{"id":"parent","timestamp":"2026-03-02T09:00:00Z"}}`,
			later + `"type":"response_item","payload":` + says("user", "One.") + `}`,
		},
		"codex": {
			later + `"type":"session_meta","payload":` + later + `"id":"01a05a44-0000-7000-8000-000000000000"}}`,
			later + `"type":"turn_context","payload":{"turn_id":"019cadc6-9a80-7000-8000-000000000000"}}`,
			later + `"type":"response_item","payload":` + says("user", "One.") + `}`,
		},
	} {
		assert.Equal(t, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), read(t, lines...).Rows[0].Time, name)
	}
}

func TestAFileThatIsWrittenWholeLosesOnlyWhatIsUndone(t *testing.T) {
	const task = "<task>\nOne.\n</task>\n<environment_details>%s</environment_details>"
	cline := func(environment string, more ...string) string {
		return "[" + strings.Join(append([]string{says("user", fmt.Sprintf(task, environment)), says("assistant", "Yes.")}, more...), ",") + "]"
	}
	gemini := func(more ...string) string {
		return `{"sessionId":"s","projectHash":"f00d","messages":[` + strings.Join(append([]string{geminiSays("user", "0", "One."), geminiSays("assistant", "1", "Yes.")}, more...), ",") + "]}"
	}
	two := says("user", "<user_message>\nTwo.\n</user_message>")
	for name, c := range map[string]struct {
		before, after string
		undone        bool
	}{
		"cline":              {cline("", two), cline(""), true},
		"roo":                {cline("<slug>code</slug>", two), cline("<slug>code</slug>"), false},
		"gemini":             {gemini(geminiSays("user", "2", "Two.")), gemini(), true},
		"gemini, compressed": {gemini(geminiSays("user", "2", "Two.")), gemini(geminiSays("user", "3", "<state_snapshot>x</state_snapshot>")), false},
	} {
		dir := t.TempDir()
		stored, err := Formats().Read(t.Context(), write(t, dir, "file", c.before))
		require.NoError(t, err)
		path := write(t, dir, "file", c.after)
		file, err := Formats().Read(t.Context(), path)
		require.NoError(t, err)
		assert.Equal(t, c.undone, file.Disowns(&stored.Rows[2], path), name)
	}
}

func TestACommandUnderAnOldNoticeIsNoRewind(t *testing.T) {
	notice := strings.NewReplacer("{\"type", `{"isMeta":true,"type`, `"parentUuid":""`, `"parentUuid":null`).Replace(claudeSays("user", "1", "", "Caveat: The messages below"))
	assert.Equal(t, []string{typed}, usersWords(t, notice, claudeSays("user", "2", "1", typed), claudeSays("assistant", "3", "2", "Yes."),
		claudeSays("user", "4", "1", "<command-name>/model</command-name>")))
}
