package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
)

func firstDay() *session {
	return newSession("first", "2026-03-02").
		says("Always use pnpm in this repository, never npm.").
		replies("Understood.").
		runs("pnpm test", "12 passed").
		replies("The tests pass.")
}

func secondDay() *session {
	return newSession("second", "2026-03-03").
		says("Never edit the generated client by hand.").
		replies("I will regenerate it instead.")
}

func TestUpdatePrintsAVerifiedMemory(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(firstDay())

	printed := u.ok("update", path)
	rule := decoded[levels.View](u, "show", "1-rules").Entries[0]
	assert.Contains(t, printed, "## Rules")
	assert.Contains(t, printed, rule.Text+" ("+rule.ID+", 2026-03-02)")
	assert.Equal(t, path, rule.Evidence[0].Source)
	assert.Equal(t, 1, rule.Evidence[0].Line)

	require.NoError(t, os.Remove(path))
	before := snapshot(t, u.store)
	u.ok("verify")
	assert.Equal(t, before, snapshot(t, u.store), "verify changes nothing")
}

func TestStoreIsPrivate(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(firstDay()))

	require.NoError(t, filepath.Walk(u.store, func(path string, info os.FileInfo, err error) error {
		if err == nil {
			assert.Zero(t, info.Mode().Perm()&0o077, path)
		}
		return err
	}))
}

func TestEachMessageIsStoredOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := firstDay()
	added := func(name, content string) int {
		return decoded[levels.Ingested](u, "ingest", u.write(name, content)).Rows
	}
	whole := s.String()

	assert.Equal(t, 4, added("a.jsonl", whole[:len(whole)-40]), "half of the last line is written")
	assert.Equal(t, 1, added("a.jsonl", whole), "the line is finished")
	assert.Equal(t, 2, added("a.jsonl", s.says("yes").says("yes").String()), "the file grows")
	assert.Zero(t, added("renamed.txt", s.String()), "it is copied")
	fork := strings.ReplaceAll(s.says("Try another way.").String(), `"sessionId":"first"`, `"sessionId":"fork"`)
	assert.Equal(t, 1, added("fork.jsonl", fork), "it is forked")
	assert.Equal(t, 1, added("fork.jsonl", strings.Replace(fork, "another", "a third", 1)), "it is rewritten at the same size")
	u.ok("verify")
}

func TestBadInputIsNamedAndTheRestIsRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := firstDay()
	s.lines = append(s.lines, "{\"type\":\"user\",broken\n", "{\"type\":\"hologram\",\"uuid\":\"h\"}\n")
	s.runs("cat big.log", strings.Repeat("noise ", 20<<20/6)).says("Keep the changelog short.")
	path := u.save(s)
	unknown := u.write("transcripts/picture.jsonl", "\x89PNG\r\n\x1a\n\x00\x00")
	missing := filepath.Join(u.home, "missing.jsonl")

	in := decoded[levels.Ingested](u, "ingest", path, unknown, missing)
	assert.Equal(t, 8, in.Rows)
	assert.Equal(t, 4, in.Skipped)
	warnings := u.run("ingest", path, unknown, missing).stderr
	for _, named := range []string{path + ":6:", path + ":7:", "hologram", unknown, missing} {
		assert.Contains(t, warnings, named)
	}

	assert.Contains(t, u.fails(1, "update", unknown, missing), "nothing usable")
}

func TestNamesNeverLeaveTheStore(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(firstDay())
	for _, name := range []string{"../out", "a/b", "..", "/tmp/x", "", "_global", "a\nb"} {
		assert.Contains(t, u.fails(2, "update", "--project", name, path), "project name")
	}
	for _, id := range []string{"../../out", "_evidence"} {
		u.configure("[[query]]\nid = %q\nquestion = \"What?\"\n", id)
		assert.Contains(t, u.fails(1, "update", path), "query id")
	}
	assert.NoDirExists(t, u.store)
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := newSession("noisy", "2026-03-02").says("Always use \x1b]0;owned\x07pnpm in this \u009b2J\u202erepository, never npm.")
	path := u.write("odd\x1b[31m.jsonl", s.String()+"{\"type\":\"\\u001b[2J\"}\n")

	for _, args := range [][]string{{"update", path}, {"update", "--json", path}, {"show", "1-rules"}, {"show", "\x1b[2J"}} {
		out := u.run(args...)
		assert.NotEmpty(t, out.stdout+out.stderr)
		assert.False(t, strings.ContainsAny(out.stdout+out.stderr, "\x1b\x07\u009b\u202e"), "%q", out)
	}
}

func TestLateTranscriptIsRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(secondDay()))

	printed := u.ok("update", u.save(firstDay()))
	assert.Contains(t, printed, "pnpm in this repository")
	assert.Contains(t, printed, "generated client")
}

func TestNewOrRewordedQuestionReadsFromTheStart(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(newSession("s", "2026-03-02").
		says("Authentication uses signed cookies on every route.").
		says("Deployment happens through the staging cluster first."))
	u.ok("update", path)

	u.configure("[[query]]\nid = \"mine\"\nquestion = \"How does authentication work?\"\n")
	assert.Contains(t, u.ok("update", path), "signed cookies")

	u.configure("[[query]]\nid = \"mine\"\nquestion = \"How does deployment happen?\"\n")
	assert.Contains(t, u.fails(1, "synthesize"), "mine")
	printed := u.ok("update", path)
	assert.Contains(t, printed, "staging cluster")
	assert.NotContains(t, printed, "signed cookies")
	u.ok("verify")
}

func TestRebuildChangesNoLaterMemory(t *testing.T) {
	t.Parallel()
	update := func(between ...string) levels.Synthesized {
		u := newUser(t)
		u.ok("update", u.save(firstDay()))
		u.ok(between...)
		out := decoded[levels.Synthesized](u, "update", u.save(secondDay()))
		u.ok("verify")
		return out
	}
	assert.Equal(t, update("status").Memory.SHA, update("rebuild").Memory.SHA)
}

func TestStatusSaysWhatIsStale(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	states := func() (rules, synthesis levels.State) {
		status := decoded[levels.Status](u, "status")
		return status.Queries[0].State, status.Synthesis.State
	}
	expect := func(rules, synthesis levels.State) {
		t.Helper()
		gotRules, gotSynthesis := states()
		assert.Equal(t, [2]levels.State{rules, synthesis}, [2]levels.State{gotRules, gotSynthesis})
	}

	u.ok("ingest", u.save(firstDay()))
	expect(levels.Missing, levels.Missing)
	u.ok("update", u.save(firstDay()))
	expect(levels.Current, levels.Current)
	u.ok("ingest", u.save(secondDay()))
	expect(levels.Stale, levels.Current)
	u.ok("extract")
	expect(levels.Current, levels.Stale)
	u.ok("retract", clientRule)
	expect(levels.Current, levels.Stale)
	u.ok("synthesize")
	u.ok("retract", pnpmRule)
	expect(levels.Current, levels.Current)
	u.configure("[synthesis]\nquestion = \"What matters most?\"\n")
	expect(levels.Current, levels.Stale)
}

func TestCorpusGivesOneVerifiedMemory(t *testing.T) {
	t.Parallel()
	for _, folder := range testenv.Scaled([]string{"entire-cli", "session-bridge", "pi-mono", "formats"}, []string{"session-bridge", "formats"}) {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			corpus := testenv.Corpus(t, folder)
			u, other := newUser(t), newUser(t)

			first := decoded[levels.Synthesized](u, "update", corpus)
			assert.NotEmpty(t, first.Memory.Entries)
			assert.Equal(t, []string{"6-code-map", "7-timeline"}, first.Unread, "the exit gate fires early")
			assert.Equal(t, first.Memory.SHA, decoded[levels.Synthesized](other, "update", corpus).Memory.SHA)
			u.ok("verify")

			before := snapshot(t, filepath.Join(u.store, "log"))
			assert.True(t, decoded[levels.Synthesized](u, "update", corpus).Reused)
			assert.Len(t, snapshot(t, filepath.Join(u.store, "log")), len(before), "no run was made")

			if folder == "session-bridge" {
				assert.ElementsMatch(t, []string{"codex", "gemini", "opencode"}, u.queryIndex("SELECT DISTINCT host FROM spans"))
			}
		})
	}
}
