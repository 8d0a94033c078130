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

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

const clientRule = "Never edit the generated client by hand."

// filesWith returns the files under a folder whose name or content has the text, in any case.
func filesWith(t testing.TB, dir, text string) (paths []string) {
	for path, content := range snapshot(t, dir) {
		if strings.Contains(strings.ToLower(path+content), strings.ToLower(text)) {
			paths = append(paths, filepath.Join(dir, path))
		}
	}
	return paths
}

func (u *user) pinTexts() []string {
	texts := []string{}
	for _, pin := range decoded[[]levels.Pin](u, "pin") {
		texts = append(texts, pin.Text)
	}
	return texts
}

func TestTwoMachinesMeetInAFolder(t *testing.T) {
	t.Parallel()
	a, b, folder := newDeveloper(t), newUser(t), filepath.Join(t.TempDir(), "shared")
	gittest.Run(t, b.home, "clone", "-q", a.dir, "another-name")
	b.dir = filepath.Join(b.home, "another-name")
	a.ok("update", a.save(firstDay()))
	a.ok("pin", ordealPin)
	a.ok("pin", "--global", "Write short commit messages.")
	b.ok("update", b.save(firstDay()), b.save(secondDay()))

	first := a.run("sync", folder)
	assert.Contains(t, first.stderr, "will hold your transcripts")
	assert.Equal(t, "app: sent 5 rows, 1 correction.\nglobal pins: sent 1 correction.\n", first.stdout)
	written := snapshot(t, folder)
	assert.Contains(t, b.ok("sync", folder), "another-name: received 1 correction; sent 2 rows.")
	assert.Equal(t, outcome{stdout: "app: received 2 rows.\n"}, a.run("sync", folder))
	assert.Subset(t, snapshot(t, folder), written, "a file is written once")
	assert.Equal(t, a.ok("show"), strings.Replace(b.ok("show"), "another-name", "app", 1))
	assert.Contains(t, a.ok("show"), clientRule)
	assert.Equal(t, 7, decoded[store.Report](b, "verify").Rows, "a session that both have counts once")

	written, logs := snapshot(t, folder), snapshot(t, filepath.Join(a.store, "log"))
	assert.Equal(t, "app: up to date.\n", a.ok("sync", folder))
	assert.Equal(t, written, snapshot(t, folder))
	assert.Equal(t, logs, snapshot(t, filepath.Join(a.store, "log")))

	b.ok("unpin", ordealPin)
	b.ok("retract", pnpmRule)
	b.ok("sync", folder)
	a.ok("sync", folder)
	assert.Equal(t, []string{"Write short commit messages."}, a.pinTexts())
	assert.NotContains(t, a.ok("show"), pnpmRule)

	again := newSession("again", "2026-03-04")
	again.clock = time.Now().Add(time.Minute)
	a.ok("update", a.save(again.says(pnpmRule)))
	a.ok("sync", folder)
	b.ok("sync", folder)
	assert.Contains(t, b.ok("show"), pnpmRule, "it was said again")
}

func TestAnOlderCopyOfATranscriptTakesNothingFromTheOtherMachine(t *testing.T) {
	testenv.SkipUnlessLong(t)
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	path := a.save(firstDay().says(clientRule).replies("Understood."))
	a.ok("update", path)
	a.ok("sync", folder)
	b.ok("sync", folder)
	b.ok("update", a.save(firstDay()), b.save(firstDay())) // under the same path, and under another
	for _, u := range []*user{b, a} {
		u.ok("sync", folder)
		assert.ElementsMatch(t, []string{pnpmRule, clientRule}, u.entryTexts("1-rules"))
	}
}

func TestATurnThatOneMachineReadHalfwayCountsAsTheOtherReadIt(t *testing.T) {
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	s := firstDay().says("Add retries.").replies("The tests in `upload_test.go` are still failing.")
	a.ok("update", a.save(s))
	b.ok("update", b.save(s.runs("pnpm test", "13 passed").replies("Done.")))
	for _, u := range []*user{a, b, a, b} {
		u.ok("sync", folder)
	}
	assert.Equal(t, (&machine{user: b}).state(), (&machine{user: a}).state())
	require.NoError(t, a.withLevels(func(p *levels.Project) error {
		rows, err := p.Store.Standing(p.Store.RowsOfSession(s.id))
		assert.Len(t, rows, len(s.lines))
		assert.False(t, rows[6].Closing)
		return err
	}))
}

func TestAnUnpinOutlastsAPinFromAClockThatIsAhead(t *testing.T) {
	t.Parallel()
	ahead, u, folder := newUser(t), newUser(t), t.TempDir()
	ahead.logPin(ordealPin, time.Now().Add(time.Hour))
	ahead.ok("sync", folder)
	u.ok("sync", folder)
	u.ok("unpin", ordealPin)
	assert.Empty(t, u.pinTexts())
}

func TestForgetReachesTheFolderAndTheOtherMachines(t *testing.T) {
	t.Parallel()
	a, b, away, folder := newUser(t), newUser(t), newUser(t), t.TempDir()
	b.ok("update", b.save(workday(2, 1)))
	b.ok("pin", "Call it "+codeName+".")
	for _, u := range []*user{b, a, away} {
		u.ok("sync", folder)
	}
	before := t.TempDir()
	require.NoError(t, os.CopyFS(before, os.DirFS(folder)))
	// Neither of these has reached the machine that forgets.
	b.ok("update", b.save(newSession("late", "2026-03-05").says("Ship "+codeName+" today.").says(pnpmRule)))
	b.ok("sync", folder)
	away.ok("update", away.save(newSession("away", "2026-03-06").says(codeName+" is late.").says(clientRule)))

	assert.Contains(t, a.ok("forget", "--yes", "--text", codeName), "It is erased from ")
	assert.Empty(t, filesWith(t, folder, codeName))

	// While it cannot read what was forgotten, a machine does not put back what has gone.
	tombstones := filesWith(t, folder, "/forgotten-")[0]
	whole, err := os.ReadFile(tombstones)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(tombstones, 20))
	assert.Contains(t, b.run("sync", folder).stderr, tombstones)
	assert.Empty(t, filesWith(t, folder, codeName))
	require.NoError(t, os.WriteFile(tombstones, whole, 0o600))

	// A carrier that never deletes brings the old files back.
	for path, content := range snapshot(t, before) {
		require.NoError(t, disk.WriteFile(filepath.Join(folder, path), []byte(content)))
	}
	for _, u := range []*user{away, b, a} {
		u.ok("sync", folder)
		assert.Empty(t, filesWith(t, folder, codeName))
		u.requireNowhere(codeName)
		u.requireSound("")
		assert.Subset(t, u.entryTexts("1-rules"), []string{pnpmRule, clientRule})
	}

	require.NoError(t, os.Rename(folder, before+"/unmounted"))
	assert.Contains(t, a.fails(1, "forget", "--yes", "--text", "pnpm"), "erased here, but not yet in")
	assert.Contains(t, a.fails(1, "sync", folder), "no such file")
}

func TestAForgottenSessionGoesWholeFromAMachineThatHadMoreOfIt(t *testing.T) {
	testenv.SkipUnlessLong(t)
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	s := firstDay()
	b.ok("update", b.save(s))
	b.ok("sync", folder)
	a.ok("sync", folder)
	b.ok("update", b.save(s.says("Never mention "+codeName+".")))
	b.ok("sync", folder)
	s.says("Never ship " + codeName + ".")
	s.clock = time.Now().Add(time.Hour)
	b.ok("update", b.save(s.says(clientRule)))
	require.NoError(t, os.Remove(b.save(s))) // or the other machine, being this one, could read it

	a.ok("forget", "--yes", "--session", "fir")
	assert.Empty(t, filesWith(t, folder, codeName))
	for _, u := range []*user{b, a} {
		u.ok("sync", folder)
		u.requireNowhere(codeName)
		assert.Equal(t, []string{clientRule}, u.entryTexts("1-rules"), "what was said afterwards stays")
	}
}

func TestFilesThatCannotBeUsedAreNamedAndPassedOver(t *testing.T) {
	testenv.SkipUnlessLong(t)
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	a.ok("update", a.save(firstDay()))
	a.ok("sync", folder)
	a.ok("update", a.save(secondDay()))
	a.ok("sync", folder)
	path := filesWith(t, folder, pnpmRule)[0]
	whole := snapshot(t, filepath.Dir(path))[filepath.Base(path)]
	foreign := []string{filepath.Join(folder, "notes.txt"), path + ".sync-conflict"}
	for _, path := range foreign {
		require.NoError(t, os.WriteFile(path, []byte("Not mem's."), 0o600))
	}

	for _, c := range []struct{ content, reason string }{
		{"", "half copied"}, {whole[:len(whole)/2], "half copied"}, {strings.Replace(whole, "pnpm", "yarn", 1), "damaged"},
		{`{"mem_sync":2,"rows":"of another shape"}`, "newer version"},
	} {
		require.NoError(t, os.WriteFile(path, []byte(c.content), 0o600))
		out := b.run("sync", folder)
		assert.Zero(t, out.code, out.stderr)
		assert.Regexp(t, filepath.Base(path)+": .*"+c.reason, out.stderr)
		for _, path := range foreign {
			assert.Contains(t, out.stderr, filepath.Base(path)+": it is not one of mem's")
		}
		assert.Equal(t, []string{clientRule}, b.entryTexts("1-rules"))
		assert.FileExists(t, path)
	}

	require.NoError(t, os.WriteFile(path, []byte(whole[:9]), 0o600))
	assert.Equal(t, "app: sent 5 rows.\n", a.ok("sync", folder), "its writer replaces it")
	assert.NotContains(t, b.run("sync", folder).stderr, "damaged")
	assert.Contains(t, b.entryTexts("1-rules"), pnpmRule)
}

func TestAKeyEncryptsTheFolder(t *testing.T) {
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	key, wrong := filepath.Join(a.home, "key"), filepath.Join(a.home, "wrong")
	a.ok("sync", "--new-key", key)
	a.ok("sync", "--new-key", wrong)
	assert.Contains(t, a.fails(1, "sync", "--new-key", key), "exists")
	a.ok("update", a.save(workday(2, 1)))
	a.ok("sync", folder)

	assert.NotContains(t, a.run("sync", "--key", key, folder).stderr, "passed over")
	for path, content := range snapshot(t, folder) {
		assert.True(t, strings.HasPrefix(content, "age-encryption.org/v1\n"), "%s: the plain files are replaced", path)
	}

	b.ok("update", b.save(secondDay()))
	before := snapshot(t, folder)
	assert.Contains(t, b.fails(1, "sync", folder), "it is encrypted; give")
	assert.Contains(t, b.fails(1, "sync", "--key", wrong, folder), "another key")
	assert.Contains(t, b.fails(1, "sync", "--key", b.write("junk", "AGE-SECRET-KEY-1"), folder), "holds no key")
	assert.Contains(t, b.fails(1, "sync", "--key", filepath.Join(folder, "key"), folder), "keep it elsewhere")
	assert.Equal(t, before, snapshot(t, folder))

	b.configure("[sync]\nfolder = %q\nkey_file = %q\n", folder, key)
	b.ok("sync")
	assert.Contains(t, b.ok("show"), codeName)
	a.ok("forget", "--yes", "--text", codeName) // the key is remembered
	assert.Contains(t, a.ok("show"), clientRule)
	b.ok("sync")
	b.requireNowhere(codeName)
}

func TestSyncAllKeepsProjectsApart(t *testing.T) {
	testenv.SkipUnlessLong(t)
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	template := gittest.New(t, filepath.Join(a.home, "template"))
	checkout := func(u *user, name, remote string) *user {
		gittest.Run(t, u.home, "clone", "-q", template, name)
		gittest.Run(t, filepath.Join(u.home, name), "remote", "set-url", "origin", remote)
		return u.in(filepath.Join(u.home, name))
	}
	for i, name := range []string{"shop", "blog", "private"} {
		there := checkout(a, name, "git@example.com:me/"+name+".git")
		there.ok("update", a.save(newSession(name, "2026-03-02").says(gaugeRule(i))))
	}
	a.ok("update", "--project", "notes", a.save(firstDay()))
	a.configure("[hooks]\ndisable = [\"~/private\"]\n")
	a.ok("pin", "--global", "Call it "+codeName+".")
	a.ok("sync", "--all", folder)
	a.ok("forget", "--project", "private", "--yes", "--text", codeName)
	assert.Empty(t, filesWith(t, folder, codeName))
	assert.Empty(t, filesWith(t, folder, gaugeRule(2)))

	shop := checkout(b, "blog", "https://example.com/me/shop")
	assert.Equal(t, "blog: received 1 row.\nnotes: received 5 rows.\nglobal pins: received 1 correction, what to forget.\n"+
		"Not known on this machine: blog. Run `mem sync` in a checkout of each.\n",
		shop.ok("sync", "--all", folder))
	assert.Equal(t, []string{gaugeRule(0)}, shop.entryTexts("1-rules"))

	assert.Contains(t, b.ok("sync", folder), "Nothing is stored for app")
	assert.NoDirExists(t, filepath.Join(b.store, "log", "app"))
	assert.Contains(t, b.fails(2, "sync"), "sync.folder")
	assert.Contains(t, b.fails(1, "sync", b.home), "apart from the store")
	b.write("app/.mem.toml", fmt.Sprintf("[sync]\nfolder = %q\n", folder))
	assert.Contains(t, b.fails(1, "sync"), "a repository may not set sync.folder")
}

func TestTheBackgroundUpdateSyncs(t *testing.T) {
	t.Parallel()
	a, b, folder := newUser(t), newUser(t), t.TempDir()
	for _, u := range []*user{a, b} {
		u.configure("[sync]\nfolder = %q\n", folder)
	}
	a.hook("session-end", object{"transcript_path": a.save(firstDay())})
	b.hook("session-start", nil)
	assert.Contains(t, b.hook("session-start", nil), pnpmRule)
}

func TestARuleFromAnotherMachineDoesNotWaitForTheModel(t *testing.T) {
	t.Parallel()
	a, b, server, folder := newUser(t), newUser(t), newModelServer(t, keepsRules), t.TempDir()
	a.withSmallChunks(server, 18_000, "")
	a.ok("update", a.save(firstDay().says(standingRules[0])))
	b.ok("update", b.save(newSession("elsewhere", "2026-03-04").says(standingRules[1])))
	b.ok("sync", folder)

	server.script(keepsRules)
	a.ok("sync", folder)
	assert.Contains(t, a.ok("context"), "- "+standingRules[0])
	assert.Contains(t, a.ok("context"), "- "+standingRules[1])
	assert.Empty(t, server.seen())

	logs := snapshot(t, filepath.Join(a.store, "log"))
	a.ok("sync", folder)
	assert.Equal(t, logs, snapshot(t, filepath.Join(a.store, "log")))
}
