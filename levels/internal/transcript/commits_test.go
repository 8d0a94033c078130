package transcript

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommits(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	repo := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", repo, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE=2026-03-02T10:00:00+01:00"}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	_, err := Commits(t.Context(), repo)
	assert.ErrorContains(t, err, repo)

	git("init")
	rows, err := Commits(t.Context(), repo)
	require.NoError(t, err)
	assert.Empty(t, rows)

	for _, message := range []string{"Add a timer\n\nEggs burn without one.", "Fix", "Fix"} {
		git("commit", "--allow-empty", "-m", message)
	}
	rows, err = Commits(t.Context(), repo)
	require.NoError(t, err)
	require.Equal(t, []string{"1 commit: Add a timer\n\nEggs burn without one.", "1 commit: Fix", "1 commit: Fix"}, brief(rows))
	assert.NotEqual(t, rows[1].SHA, rows[2].SHA)
	assert.Equal(t, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), rows[0].Time)
	assert.True(t, strings.HasPrefix(rows[0].Source, repo+"#"))

	write(t, repo, "timer.go", "package oven\n")
	git("add", ".")
	git("commit", "--amend", "--no-edit")
	amended, err := Commits(t.Context(), repo)
	require.NoError(t, err)
	assert.NotEqual(t, rows[2].Source, amended[2].Source)
	assert.Equal(t, shas(rows), shas(amended))
}
