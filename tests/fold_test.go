package tests

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// updatesToFold is the number of updates after which the next starts afresh, in a small store.
const updatesToFold = 25

// withSmallRules opens the project with two queries, whose memories are so small that entries keep leaving them.
func (u *user) withSmallRules(do func(p *levels.Project) error) error {
	return u.withLevels(func(p *levels.Project) error {
		rules := levels.DefaultQueries()[0]
		rules.Chars = 200
		p.Queries = []levels.Query{rules, levels.DefaultQueries()[6]}
		for i := range 3 { // enough files to be worth folding
			p.Queries = append(p.Queries, levels.Query{Question: memory.Question{ID: fmt.Sprint("gauge", i), Text: "Which gauge?"}, Chars: 100})
		}
		return do(p)
	})
}

func gaugeRule(n int) string {
	return fmt.Sprintf("Always check the gauge in `tank%d` before you deploy.", n)
}

// gaugeUpdate returns an update that reads the nth of many small sessions.
func (u *user) gaugeUpdate(n int, since time.Time) func(p *levels.Project) error {
	day := time.Date(2026, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	path := u.save(newSession(fmt.Sprint("s", n), day).says(gaugeRule(n)).replies("Understood."))
	return func(p *levels.Project) error {
		return second(p.Update(u.t.Context(), levels.UpdateOptions{Paths: []string{path}, Since: since}))
	}
}

// past is what a user can learn of the memories' past.
type past struct {
	events []string
	why    []levels.Explanation
}

func pastOf(t testing.TB, p *levels.Project) (all past) {
	for _, query := range []string{"", memory.QueryRules, memory.QueryTimeline} {
		events, err := p.History(query, 0)
		require.NoError(t, err)
		for _, e := range events {
			all.events = append(all.events, fmt.Sprint(query, e))
			if e.Change == levels.Left && query == memory.QueryRules && len(all.why) < 3 {
				why, err := p.Why(e.ID)
				require.NoError(t, err)
				all.why = append(all.why, why)
			}
		}
	}
	slices.Sort(all.events)
	return all
}

func (u *user) logFiles(stream string) int {
	ids, err := log.Runs(filepath.Join(u.store, "log", "app", stream))
	require.NoError(u.t, err)
	return len(ids)
}

// nearlyFolded returns a user whose next update folds the store. The first passed over session 0.
func nearlyFolded(t *testing.T) *ordeal {
	o := &ordeal{user: newUser(t)}
	o.ok("ingest", o.save(newSession("passed", "2025-01-01").says("Never run the "+codeName+" job on Sundays.")))
	require.NoError(t, o.withSmallRules(func(p *levels.Project) (err error) {
		err = o.gaugeUpdate(1, time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC))(p)
		for n := 2; n <= updatesToFold; n++ {
			err = errors.Join(err, o.gaugeUpdate(n, time.Time{})(p))
		}
		return err
	}))
	require.Equal(t, updatesToFold, o.logFiles(memory.QueryRules))
	return o
}

func TestFolding(t *testing.T) {
	o := nearlyFolded(t)
	unfolded := o.copyOf(t, o.store)
	next := o.gaugeUpdate(updatesToFold+1, time.Time{})
	var want past
	require.NoError(t, o.withSmallRules(func(p *levels.Project) error {
		err := next(p)
		want = pastOf(t, p)
		return err
	}))
	require.NotEmpty(t, want.why, "entries have left")
	requirePast := func(u *user, want past, when string) {
		require.NoError(u.t, u.withSmallRules(func(p *levels.Project) error {
			require.Equal(u.t, want, pastOf(u.t, p), when)
			return nil
		}), when)
	}

	t.Run("it keeps every row, the history and what was passed over", func(t *testing.T) {
		for _, stream := range []string{log.Evidence, memory.QueryRules, log.Synthesis, log.History} {
			assert.Equal(t, 1, o.logFiles(stream), stream)
		}
		report := o.requireSound("folded")
		assert.Equal(t, 1+2*(updatesToFold+1), report.Rows)
		assert.Empty(t, report.Notes)
		requirePast(o.user, want, "folded")
		assert.NotContains(t, strings.Join(want.events, "\n"), codeName)
	})

	t.Run("an index from before it is made again", func(t *testing.T) {
		u := o.copyOf(t, o.store)
		require.NoError(t, disk.WriteFile(filepath.Join(u.store, "index", "app.db"), []byte(snapshot(t, unfolded.store)["index/app.db"])))
		requirePast(u, want, "with the old index")
	})

	t.Run("forget reaches the history", func(t *testing.T) {
		u := o.copyOf(t, o.store)
		gone := want.why[0]
		u.ok("pin", gone.Text)
		require.NoError(t, os.CopyFS(filepath.Join(u.store, "folding", "app"), os.DirFS(unfolded.store)), "as a killed fold leaves it")
		u.ok("forget", "--yes", "--session", gone.Evidence[0].Session)
		u.requireNowhere(gone.Text)
		u.requireSound("after forget")
	})

	t.Run("it gives way to another process", func(t *testing.T) {
		u := o.copyOf(t, unfolded.store)
		pinned := false
		defer disk.Intercept(func(op, path string) error {
			if op == "create" && strings.Contains(path, log.History) && !pinned {
				pinned = true
				u.ok("pin", ordealPin)
			}
			return nil
		})()
		require.NoError(t, u.withSmallRules(next))
		require.True(t, pinned)
		assert.Contains(t, u.ok("pin"), ordealPin)
		assert.Zero(t, u.logFiles(log.History))
		u.requireSound("")
	})

	// With every later operation failing too, nothing is cleared up, as after a kill.
	t.Run("it can stop at any step", func(t *testing.T) {
		testenv.SkipUnlessLong(t)
		outcomes := map[int]int{}
		for n, operation := 1, "none yet"; operation != ""; n++ {
			u := o.copyOf(t, unfolded.store)
			var before past
			var stop func()
			operation = ""
			_ = u.withSmallRules(func(p *levels.Project) error {
				require.NoError(t, next(p))
				before = pastOf(t, p)
				count := 0
				stop = disk.Intercept(func(op, path string) error {
					if count++; count < n {
						return nil
					} else if count == n {
						operation = op + " " + path
					}
					return syscall.EIO
				})
				return nil
			})
			stop()
			u.requireSound(operation)
			requirePast(u, before, operation)
			outcomes[u.logFiles(log.History)]++
		}
		assert.Len(t, outcomes, 2, "it stopped both before and after the change")
	})
}

func TestFoldingKeepsWhatAModelMade(t *testing.T) {
	testenv.SkipUnlessLong(t)
	t.Parallel()
	server := newModelServer(t, func(chatRequest) string { return gated("add [1]", "continue") })
	u := newUser(t)
	u.configure("[model]\nbase_url = %q\nname = \"scripted\"\n", server.url)
	u.ok("update", u.save(firstDay()))
	paid := func() (usage memory.Usage) {
		require.NoError(t, u.withLevels(func(p *levels.Project) (err error) {
			usage, err = p.Store.Usage()
			return err
		}))
		return usage
	}
	before, rules := paid(), u.entryTexts(memory.QueryRules)
	require.NoError(t, u.withLevels(func(p *levels.Project) (err error) {
		p.Queries, p.KeepModelWork = nil, true
		for n := range 3 * updatesToFold {
			err = errors.Join(err, u.gaugeUpdate(n, time.Time{})(p))
		}
		return err
	}))

	require.Equal(t, 1, u.logFiles(log.History))
	u.requireSound("folded")
	assert.Equal(t, before, paid())
	assert.Equal(t, rules, u.entryTexts(memory.QueryRules))
	assert.Less(t, u.logFiles(log.NewRules), updatesToFold+2, "the rules that wait for the model cost nothing either")
	assert.Contains(t, u.ok("context"), "Always check the gauge")
	assert.Contains(t, u.ok("why", memory.Entry{Text: gaugeRule(0)}.ID()), gaugeRule(0))
}

// BenchmarkGrowth feeds real sessions to one store in 1,000 updates, and to another in one. It
// reports the ratios of their bytes on disk and of the time of verify: at the end, and the
// worst after every 20th update from the 860th on.
//
//	go test ./tests -run '^$' -bench Growth -benchtime 1x
func BenchmarkGrowth(b *testing.B) {
	const updates, watched, every = 1000, 150, 20
	paths, err := filepath.Glob(filepath.Join(testenv.Corpus(b, "..", "projects", "agent-swarm"), "*.jsonl"))
	require.NoError(b, err)
	var sessions [][]string
	total := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(b, err)
		sessions = append(sessions, slices.Collect(strings.Lines(string(data))))
		total += len(sessions[len(sessions)-1])
	}
	for b.Loop() {
		whole, u := newUser(b), newUser(b)
		whole.ok("update", filepath.Dir(paths[0]))
		wholeBytes, wholeTime := whole.onDisk(), whole.verifyTime(b)
		var bytes, verify []float64
		done := 0
		for i, lines := range sessions {
			for end := 0; end < len(lines); {
				end = min(end+total/updates, len(lines))
				u.run("update", u.write(filepath.Base(paths[i]), strings.Join(lines[:end], ""))) // the first lines may hold no message
				if done++; done > updates-watched && done%every == 0 || i == len(sessions)-1 && end == len(lines) {
					bytes, verify = append(bytes, u.onDisk()/wholeBytes), append(verify, u.verifyTime(b)/wholeTime)
				}
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(done), "updates")
		b.ReportMetric(bytes[len(bytes)-1], "x-bytes")
		b.ReportMetric(slices.Max(bytes), "x-bytes-worst")
		b.ReportMetric(verify[len(verify)-1], "x-verify")
		b.ReportMetric(slices.Max(verify), "x-verify-worst")
	}
}

// onDisk returns the bytes of the blocks that the store takes.
func (u *user) onDisk() (size float64) {
	require.NoError(u.t, filepath.Walk(u.store, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += 512 * float64(info.Sys().(*syscall.Stat_t).Blocks)
		}
		return err
	}))
	return size
}

// verifyTime returns the median processor time of verify.
func (u *user) verifyTime(b *testing.B) float64 {
	times := make([]float64, 3)
	for i := range times {
		cmd := u.command("verify")
		require.NoError(b, cmd.Run())
		times[i] = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	slices.Sort(times)
	return times[1]
}
