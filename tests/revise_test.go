package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
)

const (
	keptRule   = "Always store prices in Postgres."
	undoneRule = "Never store prices in Postgres."
)

// rewind makes the next record follow the one with the given number, as Claude Code does after a rewind.
func (s *session) rewind(to int, prompt string) *session {
	n := len(s.lines)
	s.says(prompt)
	s.lines[n] = strings.Replace(s.lines[n], fmt.Sprintf(`"parentUuid":"%s-%d"`, s.id, n-1), fmt.Sprintf(`"parentUuid":"%s-%d"`, s.id, to), 1)
	return s
}

func changesItsMind() *session {
	return newSession("prices", "2026-03-02").says(keptRule).replies("Understood.").says(undoneRule).replies("Moved them.")
}

func TestATurnThatIsRewoundAfterAnUpdateCountsForNothing(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), changesItsMind()
	u.ok("update", u.save(s))
	require.Equal(t, []string{undoneRule}, u.entryTexts("1-rules"))

	path := u.save(s.rewind(1, "Add a footer to the page.").replies("Added."))
	u.ok("update", path)
	assert.Equal(t, []string{keptRule}, u.entryTexts("1-rules"), "what it overruled is back")
	assert.NotContains(t, u.ok("resume")+u.ok("search", "Postgres"), undoneRule)

	logs := snapshot(t, filepath.Join(u.store, "log"))
	u.ok("rebuild")
	u.ok("update", path)
	assert.Equal(t, logs, snapshot(t, filepath.Join(u.store, "log")), "once is enough")

	// The user goes back to the branch.
	u.ok("update", u.save(s.rewind(3, "Carry on.")))
	assert.Equal(t, []string{undoneRule}, u.entryTexts("1-rules"))
	u.ok("verify")
}

func TestARewoundTurnIsInNoContext(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), changesItsMind()
	u.ok("update", u.save(s))
	u.ok("update", u.save(s.rewind(1, "Add a footer to the page.").replies("Added.")))
	match := decoded[[]levels.Match](u, "search", "--level", "0", "footer")[0]
	shown := u.ok("why", match.ID) + u.ok("ask", "Where are prices stored?")
	assert.Contains(t, shown, keptRule)
	assert.NotContains(t, shown, undoneRule)
	u.ok("view", "--no-open", "--out", filepath.Join(u.home, "page.html"))
	assert.NotContains(t, shown+snapshot(t, u.home)["page.html"], "Moved them.")
}

func TestCodexUndoesATurnInANewFile(t *testing.T) {
	t.Parallel()
	const thread = "019cadc6-9a80-7000-8000-000000000000"
	u, past := newUser(t), time.Now().Add(-time.Hour)
	rollout := func(name string, first int, base string, prompts ...string) string {
		lines := fmt.Sprintf(`{"ordinal":%d,"type":"session_meta","payload":{"id":%q,"cwd":"/src/app"%s}}`+"\n", first, thread, base)
		for i, prompt := range prompts {
			lines += fmt.Sprintf(`{"timestamp":"2026-03-02T09:0%d:0%dZ","ordinal":%d,"type":"response_item","payload":{"role":"user","content":%q}}`+"\n", first, i, first+i+1, prompt)
		}
		path := u.write("sessions/2026/03/"+name+".jsonl", lines)
		require.NoError(t, os.Chtimes(path, past, past)) // so that it is known to be unchanged
		return path
	}
	rollout("02/rollout-2026-03-02T09-00-00-"+thread, 0, "", keptRule, undoneRule)
	u.ok("update", filepath.Join(u.home, "sessions"))
	require.Equal(t, []string{undoneRule}, u.entryTexts("1-rules"))

	path := rollout("03/rollout-2026-03-03T09-00-00-"+thread+"_019cadc7-0000-7000-8000-000000000000", 2,
		`,"history_base":{"thread_id":"`+thread+`","end_ordinal_exclusive":2}`, "Add a footer to the page.")
	u.ok("update", filepath.Join(u.home, "sessions"))
	assert.Equal(t, []string{keptRule}, u.entryTexts("1-rules"))
	whole := u.ok("compact", path)
	assert.Contains(t, whole, keptRule, "the new file does not repeat it")
	assert.NotContains(t, whole, undoneRule)

	rollout("04/rollout-2026-03-04T09-00-00-"+thread+"_019cadc8-0000-7000-8000-000000000000", 0, "", "Hello.")
	u.ok("update", filepath.Join(u.home, "sessions"))
	assert.Empty(t, u.entryTexts("1-rules"), "undone to the start")
}

func TestAPromptThatWasReadBeforeItsReplyJoinsItsSession(t *testing.T) {
	t.Parallel()
	u, prompt := newUser(t), fmt.Sprintf(`{"role":"user","content":%q}`, keptRule)
	u.ok("update", u.write("chat.json", "["+prompt+"]"))
	u.ok("update", u.write("chat.json", "["+prompt+`,{"role":"assistant","content":"The prices are moved."}]`))
	matches := decoded[[]levels.Match](u, "search", "--level", "0", "prices")
	require.Len(t, matches, 2)
	assert.Equal(t, matches[0].Session, matches[1].Session)
}

func TestARewoundTurnLivesOnInAFork(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), changesItsMind()
	fork := u.write("transcripts/z-fork.jsonl", strings.ReplaceAll(s.String(), `"sessionId":"prices"`, `"sessionId":"z-fork"`))
	past := time.Now().Add(-time.Hour) // so that it is known to be unchanged
	require.NoError(t, os.Chtimes(fork, past, past))
	u.ok("update", filepath.Dir(u.save(s)))
	u.ok("update", filepath.Dir(u.save(s.rewind(1, "Add a footer to the page."))))
	assert.Equal(t, []string{undoneRule}, u.entryTexts("1-rules"))
}

func TestATranscriptThatHasLostMessagesTakesNothingAway(t *testing.T) {
	t.Parallel()
	s := changesItsMind()
	for name, content := range map[string]string{
		"its end":                 strings.Join(s.lines[:2], ""),
		"a line":                  s.lines[0] + s.lines[1] + s.lines[2][:40] + "\n" + s.lines[3],
		"all, to another session": newSession("other", "2026-03-02").says("Hello.").replies("Hello.").says("Goodbye.").String(),
	} {
		u := newUser(t)
		u.ok("update", u.save(s))
		u.ok("update", u.write("transcripts/prices.jsonl", content))
		assert.Equal(t, []string{undoneRule}, u.entryTexts("1-rules"), name)
	}
}

func TestAnUpdateInMidTurnChangesNothing(t *testing.T) {
	t.Parallel()
	edit := object{"file_path": "/src/app/upload.go", "new_string": "func retry() {}"}
	s := newSession("upload", "2026-03-02").says("Add retries to the uploader.").calls("Edit", edit, "ok", false).
		replies("The tests in `upload_test.go` are still failing. I decided to use a fixed delay for now.").calls("Edit", edit, "ok", false).
		runs("go test ./...", "ok").replies("Done. The uploader now retries three times with `backoff` before it gives up.")
	once, often := newUser(t), newUser(t)
	for n := range s.lines {
		often.ok("update", often.write("transcripts/upload.jsonl", strings.Join(s.lines[:n+1], "")))
	}
	once.ok("update", once.save(s))
	for _, query := range []string{"2-commands", "3-decisions", "4-pitfalls", "5-open-work"} {
		assert.Equal(t, once.entryTexts(query), often.entryTexts(query), query)
	}
	assert.Equal(t, once.entryTexts(), often.entryTexts())
	assert.Len(t, decoded[[]levels.Match](often, "search", "--level", "0", "--role", "assistant", "fixed delay"), 1)
}

func TestAnImportedTurnCountsOnce(t *testing.T) {
	t.Parallel()
	original := newSession("prices", "2026-03-02").says(keptRule)
	imported := fmt.Sprintf(`{"timestamp":"2026-09-01T00:00:00Z","type":"session_meta","payload":{"id":"copy","cwd":"/src/app"}}
{"timestamp":"2026-09-01T00:00:00Z","type":"event_msg","payload":{"type":"task_started","turn_id":"external-import-turn-1","started_at":%d}}
{"timestamp":"2026-09-01T00:00:00Z","type":"response_item","payload":{"type":"message","role":"user","content":%q}}
`, original.clock.Unix(), keptRule)
	for _, order := range [][]int{{0}, {0, 1}, {1, 0}} {
		u := newUser(t)
		paths := []string{u.write("copy.jsonl", imported), u.save(original)}
		for _, i := range order {
			u.ok("update", paths[i])
		}
		entries := decoded[levels.View](u, "show", "1-rules").Entries
		require.Len(t, entries, 1, order)
		assert.Len(t, entries[0].Evidence, 1, order)
		assert.Equal(t, original.clock, entries[0].Date, order)
	}
}

// The store in testdata/misread was written by the first release from the two
// transcripts beside it. It was then told to forget one session and to retract one rule.
func TestRowsThatTheFirstReleaseMisreadArePutRight(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.NoError(t, os.CopyFS(u.store, os.DirFS("testdata/misread/store")))
	require.NoError(t, os.CopyFS(filepath.Join(u.home, "moved"), os.DirFS("testdata/misread/transcripts")))
	const preambles, typed = "Always rename the branch first.", "Always run the linter before you commit."
	require.Contains(t, u.entryTexts("1-rules"), preambles)

	u.ok("update", u.save(secondDay()))
	assert.Contains(t, u.entryTexts("1-rules"), typed, "with its transcript gone, a row stays")

	u.ok("update", filepath.Join(u.home, "moved"))
	rules := strings.Join(u.entryTexts("1-rules"), "\n")
	assert.Contains(t, rules, typed)
	assert.NotContains(t, rules, preambles)
	assert.NotContains(t, rules, "Never use tabs", "it was retracted")
	assert.Contains(t, u.ok("sessions"), "Always run the linter")
	for path, content := range snapshot(t, u.store) {
		assert.NotContains(t, content, "Juniper", "%s has the session that was forgotten", path)
	}
	u.ok("verify")
}

func TestStandardInputIsRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.Contains(t, u.feed("", "ingest", "-").stderr, "empty or with no message")
	assert.Contains(t, u.feed(`{"a":1}`, "ingest", "-").stderr, "/dev/stdin: unknown format")
	assert.Equal(t, "Read 1 file: 5 new rows, 0 skipped.\n", u.feed(firstDay().String(), "ingest", "-").stdout)
	assert.Zero(t, decoded[levels.Ingested](u, "ingest", u.save(firstDay())).Rows, "the rows are the file's")

	for _, document := range []string{"Always tag a release.", "Never deploy on Fridays."} {
		assert.Zero(t, u.feed("# Rules\n\n"+document+"\n", "ingest", "-").code)
	}
	assert.Contains(t, u.ok("search", "release"), "Always tag a release.")
	assert.NoDirExists(t, filepath.Join(u.store, "log/app/_corrections"), "one input does not withdraw the last")

	s := changesItsMind()
	flags := []string{"compact", "--keep-first", "0", "--keep-recent", "1"}
	assert.Equal(t, newUser(t).ok(append(flags, u.save(s))...), newUser(t).feed(s.String(), append(flags, "-")...).stdout)
}

func TestResultsSentAsTextAreCompacted(t *testing.T) {
	t.Parallel()
	summary := decoded[struct{ Summary string }](newUser(t), "compact", "--keep-first", "0", "--keep-recent", "1",
		filepath.Join(testenv.Root(), "internal/host/testdata/cline.json")).Summary
	assert.Contains(t, summary, "FAIL: TestRing")
	assert.NotContains(t, summary, "Files changed", "the one edit was refused")
}
