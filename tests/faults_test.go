package tests

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// A limit on the size of files gives real short writes, in the log and inside SQLite.
func TestFullDisk(t *testing.T) {
	testenv.SkipUnlessLong(t)
	t.Parallel()
	o := newOrdeal(t, 40)
	for i, s := range o.rehearseCommands() {
		refused := 0
		for _, blocks := range []int{0, 1, 64, 72, 96, 200} {
			u := o.copyOf(t, s.before)
			script := fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks)
			cmd := u.program("sh", slices.Concat([]string{"-c", script, "sh", binary}, o.commands()[i])...)
			out, err := cmd.CombinedOutput()
			when := fmt.Sprintf("%s in files of %d blocks: %s", s.name, blocks, out)
			if err == nil {
				break
			}
			refused++
			require.Equal(t, 1, cmd.ProcessState.ExitCode(), when)
			assert.Contains(t, string(out), "too large", when)
			o.requireRecovery(u, s, when)
		}
		assert.NotZero(t, refused, s.name)
	}
}

func TestIndexLostOrOverwritten(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 40)
	stages := o.rehearseCommands()
	const page = 4096
	older := func(s stage) func([]byte) []byte {
		return func([]byte) []byte { return []byte(snapshot(t, filepath.Join(s.before, "index"))["app.db"]) }
	}
	last := stages[len(stages)-1]
	other := newUser(t)
	other.ok("update", other.save(firstDay()))
	for name, harm := range map[string]func(index []byte) []byte{
		"deleted":       func([]byte) []byte { return nil },
		"emptied":       func([]byte) []byte { return []byte{} },
		"garbage":       func(index []byte) []byte { return bytes.Repeat([]byte("junk"), len(index)/4) },
		"cut in half":   func(index []byte) []byte { return index[:len(index)/2] },
		"pages wiped":   func(index []byte) []byte { clear(index[2*page:]); return index },
		"an early copy": older(stages[1]),
		"a later copy":  older(stages[3]),
		"another's":     older(stage{before: other.store}),
	} {
		// Once with a forget between the copy and now, and once without.
		for _, from := range []stage{{before: last.before, want: stages[4].want}, {before: o.store, want: last.want}} {
			u := o.copyOf(t, from.before)
			path := filepath.Join(u.store, "index", "app.db")
			index, err := os.ReadFile(path)
			require.NoError(t, err)
			require.NoError(t, os.Remove(path))
			if index = harm(index); index != nil {
				require.NoError(t, os.WriteFile(path, index, 0o600))
			}
			logs := snapshot(t, filepath.Join(u.store, "log"))

			assert.Equal(t, from.want, o.update(u), name)
			u.requireSound(name)
			assert.Equal(t, logs, snapshot(t, filepath.Join(u.store, "log")), name)
			assert.Contains(t, u.ok("show"), ordealPin, name)
		}
	}
}

// Whatever a damaged page does to a command, the remedy that verify gives cures it.
func TestAnyPageOfTheIndexDamaged(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	want := o.update(o.user)
	index := []byte(snapshot(t, filepath.Join(o.store, "index"))["app.db"])
	for page := 0; page < len(index)/4096; page += testenv.Stride(4) {
		u := o.copyOf(t, o.store)
		damaged := bytes.Clone(index)
		copy(damaged[page*4096:], bytes.Repeat([]byte{0xa5}, 4096))
		require.NoError(t, os.WriteFile(filepath.Join(u.store, "index", "app.db"), damaged, 0o600))

		assert.Equal(t, want, o.update(u), "page %d", page)
		if out := u.run("verify"); out.code != 0 {
			require.Contains(t, out.stdout, "mem rebuild", "page %d: %s", page, out.stderr)
			u.ok("rebuild")
			u.requireSound(fmt.Sprint("page ", page))
		}
	}
}

// together runs n commands at once. All must succeed, and leave the store sound.
func (u *user) together(n int, args func(i int) []string) {
	u.t.Helper()
	cmds := make([]*exec.Cmd, n)
	for i := range cmds {
		cmds[i] = u.command(args(i)...)
		cmds[i].Stderr = new(bytes.Buffer)
		require.NoError(u.t, cmds[i].Start())
	}
	for _, cmd := range cmds {
		assert.NoError(u.t, cmd.Wait(), "%v: %s", cmd.Args, cmd.Stderr)
	}
	u.requireSound("after all have ended")
}

func TestSixteenProcessesOnANewStore(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	want := o.update(o.copyOf(t, ""))

	u := o.copyOf(t, "")
	u.together(16, func(int) []string { return []string{"update", o.transcripts} })
	assert.Equal(t, want, decoded[levels.View](u, "show").SHA)

	u = o.copyOf(t, "")
	u.together(16, func(i int) []string {
		text := fmt.Sprintf("Always check gauge number %d.", i)
		if i%4 == 0 {
			return []string{"pin", text}
		}
		return []string{[]string{"ingest", "update"}[i%2], u.write(fmt.Sprint("own/", i, ".jsonl"), newSession(fmt.Sprint("s", i), "2026-03-02").says(text).String())}
	})
	assert.Equal(t, 12, u.requireSound("").Rows)
	assert.Len(t, decoded[[]levels.Pin](u, "pin"), 4)
}

// An erasure waits for the others, and none of them writes the text back after it.
func TestForgetAmongOtherProcesses(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	o.update(o.user)
	o.together(9, func(i int) []string {
		return [][]string{{"update", o.transcripts}, o.commands()[4], o.commands()[5]}[i%3]
	})
	o.requireNowhere(codeName)
}

func TestTheLogFolderIsAWholeBackup(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	stages := o.rehearseCommands()
	elsewhere := newUser(t)
	require.NoError(t, os.CopyFS(filepath.Join(elsewhere.store, "log"), os.DirFS(filepath.Join(o.store, "log"))))

	elsewhere.ok("verify", "--project", "app")
	for _, args := range [][]string{{"show", "--json"}, {"search", "--json", "postgres"}, {"sessions"}, {"history"}, {"pin"}} {
		assert.Equal(t, o.ok(args...), elsewhere.ok(append(args, "--project", "app")...), args[0])
	}
	assert.Equal(t, stages[len(stages)-1].want, decoded[levels.Synthesized](elsewhere, "update", "--project", "app", o.transcripts).Memory.SHA)
	elsewhere.requireNowhere(codeName)
}

// No command can name the store of the global pins, and every project reads it.
func TestTheWayBackFromDamagedGlobalPins(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	o.update(o.user)
	o.ok("pin", "--global", ordealPin)
	for folder, remedy := range map[string]string{"log/_global/_corrections/*": "repair", "index/_global.db": "rebuild"} {
		u := o.copyOf(t, o.store)
		paths, err := filepath.Glob(filepath.Join(u.store, folder))
		require.NoError(t, err)
		data, err := os.ReadFile(paths[0])
		require.NoError(t, err)
		data = bytes.Replace(data, []byte("two approvals"), []byte("too approvals"), 1)
		if remedy == "rebuild" {
			clear(data[len(data)-4096:])
		}
		require.NoError(t, os.WriteFile(paths[0], data, 0o600))

		out := u.run("verify")
		assert.Equal(t, 1, out.code, remedy)
		assert.Contains(t, out.stdout, paths[0])
		assert.Contains(t, out.stdout, "mem "+remedy)

		u.ok(remedy)
		u.ok("verify")
		assert.Contains(t, u.ok("show"), ordealPin)
	}
}

func TestTheWayBackFromADamagedLog(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 1)
	want := o.update(o.user)
	for name, c := range map[string]struct {
		from, to string
		exact    bool
	}{
		"one bit":    {"migration check 2", "migration check 3", true},
		"some bytes": {"migration check 2", "\x00\x00\x00\x00\x00", false},
	} {
		u := o.copyOf(t, o.store)
		u.editLog("_evidence", func(run string) string { return strings.Replace(run, c.from, c.to, 1) })

		out := u.run("verify")
		assert.Equal(t, 1, out.code, name)
		assert.Regexp(t, `_evidence/.*\.jsonl:\d+: `, out.stdout, name)
		assert.Contains(t, out.stdout, "mem repair", name)

		repaired := decoded[store.Repaired](u, "repair")
		assert.Equal(t, c.exact, len(repaired.Mended) == 1 && len(repaired.Lost) == 0 && repaired.Runs == 0, name)
		u.ok("verify")
		assert.Equal(t, want, o.update(u), name)
	}
}
