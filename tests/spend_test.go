package tests

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/memory"
)

type spendStatus struct {
	Model struct {
		Today  memory.Usage
		Capped bool
	}
}

func TestADryRunSpendsAndStoresNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := newModelServer(t, changesNothing)
	u.withServer(server.url)
	notes := u.dailyNotes(6)

	estimate := decoded[memory.Usage](u, "update", "--dry-run", notes)
	assert.Contains(t, u.ok("update", notes, "--dry-run"), "7 calls")
	assert.Equal(t, 4, decoded[memory.Usage](u, "update", "--dry-run", "--since", "2026-03-04", notes).Calls)
	assert.NoDirExists(t, u.store)
	assert.Empty(t, server.seen())

	u.ok("ingest", notes)
	assert.Equal(t, 6, decoded[memory.Usage](u, "extract", "--dry-run").Calls)
	u.ok("update", notes)
	assert.Len(t, server.seen(), estimate.Calls)
	assert.InEpsilon(t, decoded[spendStatus](u, "status").Model.Today.InputTokens, estimate.InputTokens, 0.3)
	assert.Zero(t, decoded[memory.Usage](u, "update", "--dry-run", notes))

	before := snapshot(t, filepath.Join(u.store, "log"))
	assert.Equal(t, 2, decoded[memory.Usage](u, "update", "--dry-run", u.dailyNotes(7)).Calls)
	assert.Equal(t, before, snapshot(t, filepath.Join(u.store, "log")))
	assert.Contains(t, u.fails(1, "update", "--dry-run", "absent.jsonl"), "absent.jsonl")
}

func TestADryRunOfAllProjects(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := newModelServer(t, changesNothing)
	u.withServer(server.url)
	s := newSession("s", "2026-03-01")
	s.cwd = u.dir
	u.write(".claude/projects/app/s.jsonl", s.says("the parser is slow").String())

	assert.Contains(t, u.ok("update", "--all", "--dry-run"), "app: 2 calls")
	assert.Empty(t, server.seen())
	assert.NoDirExists(t, filepath.Join(u.store, "log"))
}

func TestADryRunOfAllProjectsCountsTheirCommits(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.withSmallChunks(newModelServer(t, changesNothing), 6000, "")
	gittest.Commit(t, u.dir, "Store amounts as integers\n\nWe chose integers instead of floats, because rounding drifted.")
	u.keep(u.sessionHere("s", 1).says("the parser is slow"))

	one := decoded[memory.Usage](u, "update", "--git", "--dry-run")
	assert.Equal(t, []memory.Usage{one}, decoded[[]memory.Usage](u, "update", "--all", "--git", "--dry-run"))
	assert.NotEqual(t, []memory.Usage{one}, decoded[[]memory.Usage](u, "update", "--all", "--dry-run"))
}

func TestARunThatReachesItsCapResumesWithoutPayingTwice(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := newModelServer(t, changesNothing)
	u.withServer(server.url, "max_run_tokens = 2000")
	notes := u.dailyNotes(7)

	assert.Contains(t, u.fails(1, "update", notes), "model.max_run_tokens")
	for runs := 1; u.run("update", notes).code != 0; runs++ {
		require.Less(t, runs, 7)
	}
	assert.Equal(t, strings.Fields("note01 note02 note03 note04 note05 note06 note07"), notesIn(server.seen()))
	u.ok("verify")
}

func TestTheDaysCapHoldsAcrossProcessesAndCommands(t *testing.T) {
	t.Parallel()
	const limit = 4000
	u := newUser(t)
	server := newModelServer(t, changesNothing)
	u.withServer(server.url, "max_day_tokens = 4000")
	notes := u.dailyNotes(10)

	var processes sync.WaitGroup
	for _, project := range []string{"app", "b", "c", "d"} {
		processes.Go(func() {
			assert.Contains(t, u.run("update", "--project", project, notes).stderr, "model.max_day_tokens")
		})
	}
	processes.Wait()
	u.run("update", notes) // It takes what the others' estimates held back.
	calls := len(server.seen())
	assert.Contains(t, u.fails(1, "ask", "what is the parser about?"), "model.max_day_tokens")
	assert.Contains(t, u.fails(1, "compact", "--keep-first", "0", "--keep-recent", "0",
		u.write("long.jsonl", newSession("long", "2026-03-01").says(strings.Repeat("Mend the parser. ", 400)).replies("Done.").String())),
		"model.max_day_tokens")
	assert.Len(t, server.seen(), calls)

	status := decoded[spendStatus](u, "status").Model
	assert.True(t, status.Capped)
	assert.Equal(t, calls, status.Today.Calls)
	assert.LessOrEqual(t, status.Today.InputTokens+status.Today.OutputTokens, limit)
	assert.Contains(t, u.ok("status"), "The cap is reached")

	// A day passes.
	days, err := filepath.Glob(filepath.Join(u.store, "spend", "*.jsonl"))
	require.NoError(t, err)
	require.NoError(t, os.Rename(days[0], filepath.Join(u.store, "spend", time.Now().AddDate(0, 0, -2).Format(time.DateOnly)+".jsonl")))
	assert.False(t, decoded[spendStatus](u, "status").Model.Capped)
	u.run("update", notes)
	assert.Greater(t, len(server.seen()), calls)
}

func TestSinceLimitsAFirstRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := newModelServer(t, changesNothing)
	u.withServer(server.url)
	notes := u.dailyNotes(5)

	assert.Contains(t, u.fails(2, "update", "--since", "lately", notes), "--since")
	assert.Contains(t, u.fails(2, "update", "--since", "2999-01-01", notes), "future")
	assert.NoDirExists(t, u.store)
	u.ok("update", "--since", "2026-03-04", notes)
	u.ok("update", notes)
	assert.Equal(t, []string{"note04", "note05"}, notesIn(server.seen()))
}

func TestSinceCutsShortAFirstReadThatProvedTooLong(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := newModelServer(t, changesNothing)
	u.withServer(server.url, "max_run_tokens = 1000")
	notes := u.dailyNotes(6)
	u.fails(1, "update", notes)

	u.withServer(server.url)
	u.ok("update", "--since", "2026-03-05", notes)
	assert.Equal(t, []string{"note01", "note05", "note06"}, notesIn(server.seen()))
	u.ok("verify")
}

func TestSettingAModelSaysWhatItWillReread(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := newSession("s", "2026-03-01")
	s.cwd = u.dir
	u.write(".claude/projects/app/s.jsonl", s.says("Always sign commits.").replies("I will.").String())
	u.ok("update")
	server := newModelServer(t, changesNothing)

	printed := u.ok("init", "--model", "vllm:small", "--base-url", server.url)
	assert.Regexp(t, `1-rules +model \(re-reads\) +1 +1 `, printed)
	assert.Contains(t, printed, "about 11 calls")
	assert.Empty(t, server.seen())

	assert.Contains(t, u.run("update").stderr, "small will re-read the history for 1-rules, 3-decisions, 4-pitfalls, 5-open-work")
	assert.Len(t, server.seen(), 7, "four of the memories are empty, and no synthesis could end at them")
	assert.NotContains(t, u.run("update").stderr, "re-read")
}
