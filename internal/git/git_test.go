package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
)

func checkoutAt(t testing.TB, root string) Checkout {
	checkout, ok := At(root)
	require.True(t, ok)
	return checkout
}

func TestBranchesLooseAndPacked(t *testing.T) {
	root := gittest.Init(t, t.TempDir())
	c := checkoutAt(t, root)
	assert.Equal(t, "main", c.Branch())
	assert.Empty(t, c.Head())

	gittest.Commit(t, root, "Start")
	for _, branch := range []string{"older", "merged", "fix/open"} {
		gittest.Run(t, root, "switch", "-qc", branch, "main")
		gittest.Commit(t, root, branch)
	}
	gittest.Run(t, root, "branch", "-f", "main", "merged")
	gittest.Run(t, root, "switch", "-q", "older")
	for range 2 {
		assert.Equal(t, gittest.Run(t, root, "rev-parse", "HEAD"), c.Head())
		assert.Equal(t, []string{"fix/open"}, c.Unmerged([]string{"merged", "fix/open", "deleted", "../config", "--help"}))
		gittest.Run(t, root, "pack-refs", "--all")
	}
	gittest.Run(t, root, "switch", "-q", "--detach")
	assert.Empty(t, c.Branch())
}

func TestTheWorktreesOfABareRepositoryHaveOneMain(t *testing.T) {
	dir := filepath.Dir(gittest.New(t, filepath.Join(t.TempDir(), "source")))
	gittest.Run(t, dir, "clone", "-q", "--bare", "source", "app.git")
	gittest.Run(t, filepath.Join(dir, "app.git"), "worktree", "add", "-q", "../one")
	c := checkoutAt(t, filepath.Join(dir, "one"))
	assert.Equal(t, filepath.Join(dir, "app.git"), c.Main())
	assert.Equal(t, []string{c.Root}, c.Worktrees())
	assert.Equal(t, filepath.Join(dir, "source"), c.Remote())
}

func TestAddress(t *testing.T) {
	for _, remote := range []string{
		"git@example.com:team/app.git", "ssh://git@Example.com:22/team/app", "https://me:" + "word@example.com/team/app.git/",
	} {
		assert.Equal(t, "example.com/team/app", Address(remote))
	}
}

var indexed = []string{"a.go", strings.Repeat("deep/", 40) + "b.go", "src/b.go", "src/c.txt"}

func withFiles(t testing.TB, initArgs ...string) Checkout {
	root := t.TempDir()
	gittest.Run(t, root, append([]string{"init", "-q"}, initArgs...)...)
	for _, name := range indexed {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), nil, 0o644))
	}
	gittest.Run(t, root, "add", "a.go", "src")
	// This needs the extended flags of version 3.
	gittest.Run(t, root, "add", "--intent-to-add", "deep")
	return checkoutAt(t, root)
}

func TestTrackedReadsEachKindOfIndex(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		c := withFiles(t, "--object-format="+hash)
		for _, change := range []string{"status", "update-index --index-version 4", "add deep", "update-index --index-version 2"} {
			gittest.Run(t, c.Root, strings.Fields(change)...)
			files, ok := c.Tracked([]string{".go"})
			assert.True(t, ok)
			assert.Equal(t, indexed[:3], files, "%s after %s", hash, change)
		}
	}
	for _, change := range []string{"--split-index", "--skip-worktree a.go"} {
		c := withFiles(t)
		gittest.Run(t, c.Root, strings.Fields("update-index "+change)...)
		_, ok := c.Tracked([]string{".go"})
		assert.False(t, ok, change)
	}
}

func FuzzIndex(f *testing.F) {
	c := withFiles(f)
	f.Add(readFile(filepath.Join(c.Dir, "index")))
	gittest.Run(f, c.Root, "update-index", "--index-version", "4")
	f.Add(readFile(filepath.Join(c.Dir, "index")))
	f.Fuzz(func(t *testing.T, index []byte) {
		eachIndexed(index, 20, func(path []byte) { require.NotContains(t, string(path), "\x00") })
	})
}

func FuzzRemote(f *testing.F) {
	f.Add("[core]\n\tbare = false\n[remote \"fork\"]\n\turl = ../other\n")
	f.Add("[remote \"origin\"\nurl=\"\n=")
	f.Fuzz(func(t *testing.T, config string) {
		dir := t.TempDir()
		config += "\n[remote \"origin\"]\n\turl = git@example.com:team/app.git\n"
		require.NoError(t, os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600))
		require.Equal(t, "example.com/team/app", Checkout{Root: dir, Dir: dir, Common: dir}.Remote())
	})
}

func FuzzAddress(f *testing.F) {
	f.Add("https://Example.com/team/app.git/")
	f.Add("git@example.com:team/app")
	f.Fuzz(func(t *testing.T, remote string) {
		const password = "xk29fjq0"
		if !strings.Contains(Address(remote)+strings.ToLower(remote), password) {
			require.NotContains(t, Address("https://me:"+password+"@"+remote), password)
		}
	})
}
