package tests

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// The tests of this file call the packages, since only in their own process can
// they come between mem and its files. There is one interceptor, so none is parallel.

// call is a stage that is done through the packages.
type call struct {
	name string
	do   func(u *user) error
}

func (u *user) withLevels(do func(p *levels.Project) error) error {
	st, err := store.Open(u.t.Context(), u.store, "app", store.Options{Mode: store.Create})
	if err != nil {
		return err
	}
	// One query keeps the operations in one order.
	return errors.Join(do(&levels.Project{Store: st, Queries: levels.DefaultQueries()[:1]}), st.Close())
}

func second[T any](_ T, err error) error { return err }

// rehearseCalls returns the stages as calls, and rehearses them.
func (o *ordeal) rehearseCalls() ([]call, []stage) {
	ctx := o.t.Context()
	onProject := func(name string, do func(p *levels.Project) error) call {
		return call{name, func(u *user) error { return u.withLevels(do) }}
	}
	session, _, err := levels.ReadSession(ctx, o.long)
	require.NoError(o.t, err)
	options := compact.DefaultOptions()
	options.KeepRecent = 2
	calls := []call{
		onProject("ingest", func(p *levels.Project) error { return second(p.Ingest(ctx, o.transcripts)) }),
		onProject("extract", func(p *levels.Project) error { return second(p.Extract(ctx, levels.ExtractOptions{})) }),
		onProject("synthesize", func(p *levels.Project) error { return second(p.Synthesize(ctx)) }),
		onProject("pin", func(p *levels.Project) error { return second(p.Pin(ctx, ordealPin)) }),
		onProject("compact", func(p *levels.Project) error { return second(p.Compact(ctx, session, options)) }),
		{"rebuild", func(u *user) error { return store.Rebuild(ctx, u.store, "app", store.Options{}) }},
		{"forget", func(u *user) error {
			return second(store.Erase(ctx, u.store, "app", store.Selection{Text: codeName}, store.Options{}))
		}},
	}
	o.update = func(u *user) (sha memory.SHA) {
		require.NoError(u.t, u.withLevels(func(p *levels.Project) error {
			err := errors.Join(second(p.Ingest(ctx, o.transcripts)), second(p.Extract(ctx, levels.ExtractOptions{})))
			out, synthesisErr := p.Synthesize(ctx)
			sha = out.Memory.SHA
			return errors.Join(err, synthesisErr)
		}))
		return sha
	}
	var stages []stage
	for _, c := range calls {
		stages = append(stages, stage{name: c.name, do: func(u *user) { require.NoError(u.t, c.do(u)) }})
	}
	return calls, o.rehearse(stages)
}

// failing does something while its nth file operation fails, and with lasting set
// all that follow too. It returns that operation, or "" if there were fewer.
func failing(n int, lasting bool, do func() error) (operation string, err error) {
	var mu sync.Mutex
	count := 0
	defer disk.Intercept(func(op, path string) error {
		mu.Lock()
		defer mu.Unlock()
		if count++; count == n {
			operation = fmt.Sprintf("%s %s, operation %d", op, path, n)
		} else if count < n || !lasting {
			return nil
		}
		return syscall.EIO
	})()
	err = do()
	return operation, err
}

// eachFailure runs trial, which returns what [failing] does, for each operation in
// turn. A write also fails for good, so that what would clean up after it fails too.
func eachFailure(t *testing.T, trial func(n int, lasting bool) (operation string)) {
	n := 1
	for operation := trial(n, false); operation != ""; operation = trial(n, false) {
		if strings.HasPrefix(operation, "write") {
			trial(n, true)
		}
		n++
	}
	require.Greater(t, n, 3)
	t.Logf("%d operations", n-1)
}

func TestEachFileOperationFailing(t *testing.T) {
	testenv.SkipUnlessLong(t)
	o := newOrdeal(t, 1)
	calls, stages := o.rehearseCalls()
	for i, c := range calls {
		t.Run(c.name, func(t *testing.T) {
			eachFailure(t, func(n int, lasting bool) string {
				u := o.copyOf(t, stages[i].before)
				operation, err := failing(n, lasting, func() error { return c.do(u) })
				if operation != "" {
					require.ErrorIs(t, err, syscall.EIO, operation)
					o.requireRecovery(u, stages[i], operation)
				}
				return operation
			})
		})
	}

	synthesize := stages[2]
	t.Run("recovery", func(t *testing.T) {
		eachFailure(t, func(n int, lasting bool) string {
			u := o.copyOf(t, synthesize.before)
			u.leaveUnacknowledged(synthesize, "_synthesis", func(run string) string { return run[:len(run)/2] + "\x00\x00\n" })
			operation, _ := failing(n, lasting, func() error { return u.withLevels(func(*levels.Project) error { return nil }) })
			synthesize.do(u)
			o.requireRecovery(u, synthesize, operation)
			return operation
		})
	})

	t.Run("repair", func(t *testing.T) {
		eachFailure(t, func(n int, lasting bool) string {
			u := o.copyOf(t, stages[3].before)
			u.editLog("_evidence", func(run string) string { return strings.Replace(run, strings.Split(run, "\n")[20], "?", 1) })
			repair := func() error { return second(store.Repair(t.Context(), u.store, "app", store.Options{})) }
			operation, _ := failing(n, lasting, repair)
			require.NoError(t, repair(), operation)
			u.requireSound(operation)
			require.Equal(t, synthesize.want, o.update(u), operation)
			return operation
		})
	})
}

// editLog changes the newest run of a stream.
func (u *user) editLog(stream string, edit func(run string) string) {
	paths, err := filepath.Glob(filepath.Join(u.store, "log", "app", stream, "*.jsonl"))
	require.NoError(u.t, err)
	path := paths[len(paths)-1]
	run, err := os.ReadFile(path)
	require.NoError(u.t, err)
	require.NoError(u.t, os.WriteFile(path, []byte(edit(string(run))), 0o600))
}

// leaveUnacknowledged does a stage, and then takes the index back to before it,
// so that the run is one which a crash left. What is left of it is edit's choice.
func (u *user) leaveUnacknowledged(s stage, stream string, edit func(run string) string) {
	s.do(u)
	index := filepath.Join(u.store, "index")
	require.NoError(u.t, os.RemoveAll(index))
	if s.name != "ingest" {
		require.NoError(u.t, os.CopyFS(index, os.DirFS(filepath.Join(s.before, "index"))))
	}
	u.editLog(stream, edit)
}

func TestALogCutPastWhatWasAcknowledged(t *testing.T) {
	o := newOrdeal(t, 1)
	_, stages := o.rehearseCalls()
	for i, stream := range []string{"_evidence", memory.QueryRules, "_synthesis"} {
		// The store's own tests cut at every byte. Here each of the first and the
		// last lines is cut in the middle, before its newline and after it.
		for _, line := range testenv.Scaled([]int{0, 1, 2, -2, -1}, []int{0, -1}) {
			for cut := range 3 {
				u := o.copyOf(t, stages[i].before)
				u.leaveUnacknowledged(stages[i], stream, func(run string) string {
					lines := strings.SplitAfter(run, "\n")
					at := (line + len(lines) - 1) % (len(lines) - 1)
					size := len(lines[at])
					return strings.Join(lines[:at], "") + lines[at][:[]int{size / 2, size - 1, size}[cut]]
				})
				o.requireRecovery(u, stages[i], fmt.Sprintf("%s, line %d, cut %d", stream, line, cut))
			}
		}
	}
}

// A kill leaves the page cache whole, so it cannot show a missing sync. This does.
func TestAllThatIsAcknowledgedWasSynced(t *testing.T) {
	o := newOrdeal(t, 1)
	calls, stages := o.rehearseCalls()
	for i, c := range calls {
		u := o.copyOf(t, stages[i].before)
		var mu sync.Mutex
		unsynced, written := map[string]string{}, 0
		restore := disk.Intercept(func(op, path string) error {
			mu.Lock()
			defer mu.Unlock()
			switch op {
			case "sync":
				delete(unsynced, path)
			case "write", "truncate":
				unsynced[path] = op
				written++
			case "rename":
				for other := range unsynced {
					assert.False(t, strings.HasPrefix(other, path+"."), "%s was renamed before it was synced", other)
				}
				fallthrough
			case "create", "mkdir", "remove":
				unsynced[filepath.Dir(path)] = op + " " + path
			}
			return nil
		})
		err := c.do(u)
		restore()
		require.NoError(t, err)
		assert.Empty(t, unsynced, c.name)
		assert.True(t, written > 0 || c.name == "rebuild", c.name)
	}
}
