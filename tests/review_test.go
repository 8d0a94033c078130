package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

type toReview struct {
	levels.EntryView
	Error       *struct{ Times int }
	Instruction struct {
		File, Relation string
		Line           int
	}
}

func TestReviewStartsWithRepeatedRulesAndRecurringErrors(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.write("app/CLAUDE.md", "# Notes\n\n- "+pnpmRule+"\n- Lint with `ruff check --strict`.\n")
	u.write("app/AGENTS.md", "Test with `pnpm test`.\nStart the database first: `docker compose up -d db`.\n")
	const badFlag = "Exit code 2\nerror: unknown option '--strict' was given"
	for i := range 3 {
		s := u.sessionHere(fmt.Sprint("day", i), 5-i).says(pnpmRule).replies("Understood.").
			calls("Bash", object{"command": "ruff check --strict src"}, badFlag, true)
		if i > 0 {
			startedTheDatabase(s)
		} else {
			s.says("Never deploy on a Friday.")
			for range 2 {
				s.calls("Bash", object{"command": "make docs"}, "error: could not open the theme folder", true)
			}
		}
		u.keep(s)
	}
	u.ok("update")

	list := decoded[[]toReview](u, "review")
	require.Greater(t, len(list), 3)
	var first []string
	for _, e := range list[:3] {
		first = append(first, fmt.Sprint(e.Sessions, " ", e.Instruction))
	}
	assert.Equal(t, []string{"3 {CLAUDE.md states 3}", "3 {CLAUDE.md causes 4}", "2 {AGENTS.md prevents 2}"}, first)
	assert.False(t, slices.ContainsFunc(list[3:], func(e toReview) bool { return e.Error != nil }), "one session's error has not come back")

	out := u.feed("s\nd\nw Start the database before the tests.\nq\n", "review")
	assertInOrder(t, out.stdout, "CLAUDE.md:3 says so already", "3 times in 3 sessions", "CLAUDE.md:4 may be the cause", "Dismissed.", "Got past with: docker compose up -d db", "Pinned.")
	assert.NotContains(t, u.ok("review", "--json"), `"error"`)
	assert.Contains(t, u.ok("context"), "Start the database before the tests.")
	u.ok("history")
	u.ok("verify")
}

func TestARealMemoryKeepsWeakEntriesApartEvenAfterRetractions(t *testing.T) {
	t.Parallel()
	testenv.SkipUnlessLong(t)
	u := newUser(t)
	corpus := testenv.Corpus(t, "..", "projects", "chkit")
	u.ok("update", corpus)
	entries := decoded[levels.View](u, "show", "3-decisions").Entries
	weak := slices.IndexFunc(entries, func(e levels.EntryView) bool { return e.Tentative })
	require.Positive(t, weak)
	assertInOrder(t, u.ok("show", "3-decisions"), entries[0].ID, "## Less sure", entries[weak].ID)
	assert.NotContains(t, u.ok("review", "--json"), `"tentative"`)
	named := decoded[[]toReview](u, "review", "3-decisions")
	assert.True(t, !named[0].Tentative && named[len(named)-1].Tentative)

	before := u.ok("show")
	shown := decoded[levels.View](u, "show").Entries
	require.Greater(t, len(shown), 10)
	for _, entry := range shown[:len(shown)/2] {
		u.ok("retract", entry.ID)
	}
	u.ok("update", corpus)
	for _, entry := range decoded[levels.View](u, "show").Entries {
		assert.Contains(t, before, entry.ID, entry.Text)
	}
	assert.NotContains(t, u.ok("context"), entries[weak].Text)
}

func TestAReleasedStoreIsReadAgainWithNoNewRows(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.NoError(t, os.CopyFS(u.store, os.DirFS("testdata/format1")))
	old := decoded[levels.View](u, "show")
	u.ok("extract")
	u.ok("synthesize")
	now := decoded[levels.View](u, "show")
	assert.NotEqual(t, old.SHA, now.SHA)
	assert.Equal(t, old.Pins, now.Pins)
	for _, query := range []string{"1-rules", "3-decisions", "4-pitfalls"} {
		assert.NotContains(t, u.ok("show", query), "integer cents")
	}
}

func TestTheBriefWithholdsARuleOnlyIfTheInstructionsSayTheSame(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.keep(u.sessionHere("first", 1).says("Never use yarn in this repo."))
	u.ok("update")
	for file, want := range map[string]string{
		"- Never use yarn.":                  "already_stated",
		"Never use npm, use yarn.":           "shown",
		"Never use yarn for global installs": "shown",
		"In web/:\n\n- Never use yarn.":      "shown",
	} {
		u.write("app/AGENTS.md", file+"\n")
		assert.Equal(t, want, u.reasonFor("yarn"), file)
	}
}

func TestTheBriefLeavesOutAnEntryWhoseIdentifiersAreGone(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.write("app/cart.js", "function roundPrice() {}\nfunction legacyTotal() {}\n")
	commit := func() { gittest.Commit(t, u.dir, "Change the cart") }
	commit()
	rules := []string{"Always call `roundPrice` on a total.", "Never call `legacyTotal`.", "Always set `GITHUB_TOKEN` before a release."}
	u.keep(u.sessionHere("first", 3).says(rules[0]).replies("Yes.").says(rules[1]).replies("Yes.").says(rules[2]))
	u.ok("update")
	reasons := func() string {
		return strings.Join([]string{u.reasonFor("roundPrice"), u.reasonFor("legacyTotal"), u.reasonFor("GITHUB_TOKEN")}, " ")
	}
	assert.Equal(t, "shown", u.reasonFor("roundPrice"))

	u.write("app/cart.js", "function total() {}\n")
	u.write("app/CHANGELOG.md", "roundPrice is gone.\n")
	assert.Equal(t, "missing_name shown shown", reasons())
	commit()
	assert.Equal(t, "missing_name", u.reasonFor("roundPrice"))

	// A start searches nothing, yet sees that a name has come back.
	u.write("app/money.js", "function roundPrice() {}\n")
	assert.Contains(t, u.hook("session-start", nil), "roundPrice")
	assert.Equal(t, "shown", u.reasonFor("roundPrice"))

	require.NoError(t, os.Remove(filepath.Join(u.dir, "money.js")))
	require.NoError(t, os.Remove(filepath.Join(u.store, "cache/app/names.json")))
	u.hook("session-end", nil)
	assert.FileExists(t, filepath.Join(u.store, "cache/app/names.json"), "the background update searches")
}

func TestARetractionHoldsWhenAnotherClientTrimsTheLineDifferently(t *testing.T) {
	t.Parallel()
	const rule = "Never edit the generated client by hand."
	for _, former := range []string{"Never edit the generated client", "No, never edit the generated client by hand. Regenerate it.", "Often asked: don't edit the generated client by hand"} {
		u := newUser(t)
		transcript := u.save(newSession("one", "2026-03-02").says(rule + " Always write dates in UTC."))
		u.ok("ingest", transcript)
		st, err := store.Open(t.Context(), u.store, "app", store.Options{Mode: store.Existing})
		require.NoError(t, err)
		rows, err := st.RowsBetween(0, 1)
		require.NoError(t, err)
		entry := memory.Entry{Text: former, Topic: memory.QueryRules, Evidence: []memory.SHA{rows[0].SHA}}
		retraction := log.Correction{Kind: log.Retract, Target: entry.ID(), Entry: entry, Rows: 1, Time: time.Now().UTC()}
		require.NoError(t, st.WriteRun(t.Context(), log.Corrections, log.Record{Run: &log.Run{Key: memory.Digest("mem/correction/1", string(log.Retract))}},
			log.Record{Correction: &retraction}, log.Record{End: &log.End{Reason: log.Completed}}))
		require.NoError(t, st.Close())

		printed := u.ok("update", transcript)
		assert.NotContains(t, printed, "generated client", former)
		assert.Contains(t, printed, "dates in UTC", former)
	}
}
