// Package gittest makes git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Run runs git in dir, without the user's settings, and returns what it prints.
// It skips the test where there is no git.
func Run(t testing.TB, dir string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "git %v: %s", args, out)
	return strings.TrimSpace(string(out))
}

// Init makes dir a repository on the branch main, with no commit, and returns
// its path without symbolic links.
func Init(t testing.TB, dir string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o755))
	Run(t, dir, "init", "-q", "-b", "main")
	dir, err := filepath.EvalSymlinks(dir)
	require.NoError(t, err)
	return dir
}

// Commit commits everything in dir.
func Commit(t testing.TB, dir, message string) {
	t.Helper()
	Run(t, dir, "add", "-A")
	Run(t, dir, "commit", "-q", "--allow-empty", "-m", message)
}

// New makes dir a repository with a first commit that no other has, and returns
// what [Init] does.
func New(t testing.TB, dir string) string {
	t.Helper()
	dir = Init(t, dir)
	Commit(t, dir, "Start "+t.TempDir())
	return dir
}
