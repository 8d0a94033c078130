package project

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/mem-engine/mem/internal/git/gittest"
)

// world is a store and a folder to make projects in.
type world struct {
	*testing.T
	home, dir string
}

func newWorld(t *testing.T) world {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return world{t, filepath.Join(t.TempDir(), "store"), dir}
}

func (w world) path(name string) string { return filepath.Join(w.dir, name) }

func (w world) mkdir(name string) string {
	require.NoError(w, os.MkdirAll(w.path(name), 0o755))
	return w.path(name)
}

func (w world) name(dir string) string {
	w.Helper()
	before, err := Lookup(w.home, dir)
	require.NoError(w, err)
	project, err := Identify(w.home, dir)
	require.NoError(w, err)
	require.Equal(w, project, before, "Lookup and Identify disagree")
	return project.Name
}

func TestOneProject(t *testing.T) {
	for name, elsewhere := range map[string]func(w world, repo string) string{
		"subfolder": func(w world, _ string) string { return w.mkdir("app/src/deep") },
		"symlink": func(w world, repo string) string {
			require.NoError(w, os.Symlink(repo, w.path("link")))
			return w.path("link")
		},
		"worktree": func(w world, repo string) string {
			gittest.Run(w, repo, "worktree", "add", "-q", w.path("feature"))
			return w.path("feature")
		},
		"moved": func(w world, repo string) string {
			require.NoError(w, os.Rename(repo, w.path("renamed")))
			return w.path("renamed")
		},
		"moved to another disk": func(w world, repo string) string {
			require.NoError(w, os.CopyFS(w.path("copy"), os.DirFS(repo)))
			require.NoError(w, os.RemoveAll(repo))
			return w.path("copy")
		},
		"worktree of a moved checkout": func(w world, repo string) string {
			gittest.Run(w, repo, "worktree", "add", "-q", w.path("feature"))
			require.NoError(w, os.Rename(repo, w.path("renamed")))
			require.Equal(w, "app", w.name(w.path("renamed")))
			return w.path("feature")
		},
		"new remote": func(w world, repo string) string {
			gittest.Run(w, repo, "remote", "set-url", "origin", "https://example.com/other/name")
			return repo
		},
		"rewritten history": func(w world, repo string) string {
			gittest.Run(w, repo, "commit", "-q", "--amend", "--allow-empty", "-m", "Another start")
			return repo
		},
		"second clone": func(w world, repo string) string {
			gittest.Run(w, w.dir, "clone", "-q", repo, "second")
			gittest.Run(w, w.path("second"), "remote", "set-url", "origin", "git@example.com:team/app.git")
			return w.path("second")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			repo := gittest.New(t, w.path("app"))
			gittest.Run(t, repo, "remote", "add", "origin", "https://example.com/team/app")
			require.Equal(t, "app", w.name(repo))
			assert.Equal(t, "app", w.name(elsewhere(w, repo)))
		})
	}
}

func TestAFolderStaysOneProjectAsItBecomesARepository(t *testing.T) {
	w := newWorld(t)
	w.name(w.mkdir("other/app"))
	dir := w.mkdir("app")
	name := w.name(dir)
	gittest.Init(t, dir)
	assert.Equal(t, name, w.name(dir))
	gittest.Commit(t, dir, "Start")
	assert.Equal(t, name, w.name(dir))
}

func TestTwoProjects(t *testing.T) {
	for name, other := range map[string]func(w world, repo string) string{
		"same name":             func(w world, _ string) string { return gittest.New(w, w.path("b/app")) },
		"same name outside git": func(w world, _ string) string { return w.mkdir("b/app") },
		"same name but for case": func(w world, _ string) string {
			return w.mkdir("b/App")
		},
		"same template": func(w world, repo string) string {
			require.NoError(w, os.CopyFS(w.path("b/app"), os.DirFS(repo)))
			return w.path("b/app")
		},
		"same place": func(w world, repo string) string {
			require.NoError(w, os.Rename(repo, w.path("old")))
			return gittest.New(w, repo)
		},
		"nested repository": func(w world, repo string) string { return gittest.New(w, filepath.Join(repo, "app")) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			repo := gittest.New(t, w.path("a/app"))
			require.Equal(t, "app", w.name(repo))
			assert.Regexp(t, `^[aA]pp-[0-9a-f]+$`, w.name(other(w, repo)))
		})
	}
}

func TestRootIsTheCheckoutAskedAbout(t *testing.T) {
	w := newWorld(t)
	repo := gittest.New(t, w.path("app"))
	gittest.Run(t, repo, "worktree", "add", "-q", w.path("feature"))
	project, err := Identify(w.home, w.mkdir("feature/src"))
	require.NoError(t, err)
	assert.Equal(t, Project{Name: "app", Root: w.path("feature"), Folders: []string{repo, w.path("feature")},
		FirstCommit: gittest.Run(t, repo, "rev-parse", "HEAD")}, project)
}

func TestNames(t *testing.T) {
	for folder, want := range map[string]string{
		"My App (2)": "My-App-2", "café": "cafe", ".dotfiles": "dotfiles", "_x": "x", "日本語": "project",
		"app.git": "app", "/": "project", strings.Repeat("a", 200): strings.Repeat("a", 64),
	} {
		assert.Equal(t, want, baseName(filepath.Join("/", folder)))
	}
}

func TestLookupWritesNothing(t *testing.T) {
	w := newWorld(t)
	_, err := Lookup(w.home, w.mkdir("app"))
	require.NoError(t, err)
	assert.NoDirExists(t, w.home)
}

func TestALostRegisterDoesNotSwapProjects(t *testing.T) {
	w := newWorld(t)
	first, second := w.name(w.mkdir("a/app")), w.name(w.mkdir("b/app"))
	for _, name := range []string{first, second} {
		require.NoError(t, os.MkdirAll(filepath.Join(w.home, "log", name), 0o700))
	}
	require.NoError(t, os.Remove(filepath.Join(w.home, registerFile)))
	assert.Equal(t, second, w.name(w.path("b/app")))
	assert.Equal(t, first, w.name(w.path("a/app")))
}

func TestADamagedRegisterIsNamed(t *testing.T) {
	w := newWorld(t)
	w.name(w.dir)
	require.NoError(t, os.WriteFile(filepath.Join(w.home, registerFile), []byte("{"), 0o600))
	_, err := Identify(w.home, w.dir)
	assert.ErrorContains(t, err, "projects.json is damaged")
}

func TestManyAtOnce(t *testing.T) {
	w := newWorld(t)
	var group errgroup.Group
	names := make([]string, 16)
	for i := range names {
		dir := w.mkdir(strconv.Itoa(i/2) + "/app")
		group.Go(func() error {
			project, err := Identify(w.home, dir)
			names[i] = project.Name
			return err
		})
	}
	require.NoError(t, group.Wait())
	projects, err := List(w.home)
	require.NoError(t, err)
	assert.Len(t, projects, len(names)/2)
	for i := 0; i < len(names); i += 2 {
		assert.Equal(t, names[i], names[i+1])
	}
}

func BenchmarkIdentify(b *testing.B) {
	home, repo := b.TempDir(), gittest.New(b, b.TempDir())
	for range 100 {
		_, err := Identify(home, b.TempDir())
		require.NoError(b, err)
	}
	for b.Loop() {
		_, err := Identify(home, repo)
		require.NoError(b, err)
	}
}
