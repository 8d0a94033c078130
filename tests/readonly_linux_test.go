package tests

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// sandboxed calls do on a thread that, like an agent's sandbox, may write to no file,
// whatever the permissions say. So may no program that it starts.
func sandboxed(t *testing.T, do func()) {
	t.Helper()
	rules := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_REG |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rules)), unsafe.Sizeof(rules.Handled_access_fs), 0)
	if errno != 0 {
		t.Skipf("skipping: this kernel has no Landlock: %v", errno)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // for good, so that the thread ends with the goroutine
		assert.NoError(t, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, fd, 0, 0); assert.Zero(t, errno) {
			do()
		}
	}()
	<-done
	require.NoError(t, unix.Close(int(fd)))
}

func (u *user) runSandboxed(t *testing.T, args ...string) (out outcome) {
	sandboxed(t, func() { out = u.run(args...) })
	return out
}

func TestAStoreThatCannotBeWrittenIsRead(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.ok("update", u.keep(u.sessionHere("first", 2).says(pnpmRule).replies("Understood.")))
	u.ok("pin", "--global", ordealPin)
	reads := func(when string, commands ...[]string) {
		for _, args := range commands {
			out := u.runSandboxed(t, args...)
			assert.Zero(t, out.code, "%v %s: %s", args, when, out.stderr)
			assert.Contains(t, out.stdout, "pnpm", "%v %s", args, when)
		}
		assert.Zero(t, u.runSandboxed(t, "verify").code, when)
	}
	reads("at rest", []string{"show"}, []string{"context"}, []string{"search", "pnpm"}, []string{"ask", "pnpm or npm?"},
		[]string{"why", pnpmRule}, []string{"history"}, []string{"sessions"}, []string{"resume"}, []string{"export"})
	for _, args := range [][]string{{"pin", "A pin."}, {"rebuild"}, {"forget", "--yes", "--text", "pnpm"}} {
		assert.Contains(t, u.runSandboxed(t, args...).stderr, "the store cannot be written", args)
	}

	index := filepath.Join(u.store, "index", "app.db")
	older := snapshot(t, filepath.Dir(index))["app.db"]
	require.NoError(t, u.withLevels(func(p *levels.Project) error {
		_, err := p.Pin(t.Context(), "Only the WAL has this.")
		assert.Contains(t, u.runSandboxed(t, "show").stdout, "Only the WAL has this.")
		reads("beside a writer", []string{"context"})
		return err
	}))

	require.NoError(t, os.WriteFile(index, []byte(older), 0o600))
	assert.Contains(t, u.runSandboxed(t, "show").stdout, "Only the WAL has this.", "with an older index")

	require.NoError(t, os.RemoveAll(filepath.Dir(index)))
	require.NoError(t, os.RemoveAll(filepath.Join(u.store, "locks")))
	reads("from the log alone", []string{"show"}, []string{"search", "pnpm"})
}

// SQLite takes no lock on an index that it was told will not change.
func TestAWriterWaitsForAReaderThatCannotJoinItsWAL(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(firstDay()))
	var reader *store.Store
	var err error
	sandboxed(t, func() { reader, err = store.Open(t.Context(), u.store, "app", store.Options{}) })
	require.NoError(t, err)

	writer, err := store.Open(t.Context(), u.store, "app", store.Options{Wait: 20 * time.Millisecond})
	require.NoError(t, err)
	assert.ErrorIs(t, writer.MarkFiles([]store.FileMark{{Path: "a", Outcome: []byte("{}")}}), store.ErrBusy)
	require.NoError(t, writer.Close())

	require.NoError(t, reader.Close())
	u.ok("pin", ordealPin)
}
