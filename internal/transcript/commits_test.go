package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/memory"
)

func TestCommits(t *testing.T) {
	repo := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	_, err := Commits(t.Context(), repo)
	assert.ErrorContains(t, err, repo)

	gittest.Run(t, repo, "init")
	rows, err := Commits(t.Context(), repo)
	require.NoError(t, err)
	assert.Empty(t, rows)

	for _, message := range []string{"Add a timer\n\nEggs burn without one.", "Fix", "Fix"} {
		gittest.Run(t, repo, "commit", "--allow-empty", "--date=2026-03-02T10:00:00+01:00", "-m", message)
	}
	rows, err = Commits(t.Context(), repo)
	require.NoError(t, err)
	require.Len(t, rows, 3)
	assert.Equal(t, []string{"Add a timer\n\nEggs burn without one.", "Fix", "Fix"}, []string{rows[0].Text, rows[1].Text, rows[2].Text})
	assert.Equal(t, memory.RoleCommit, rows[0].Role)
	assert.NotEqual(t, rows[1].SHA, rows[2].SHA)
	assert.Equal(t, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), rows[0].Time)
	assert.True(t, strings.HasPrefix(rows[0].Source, repo+"#"))

	require.NoError(t, os.WriteFile(filepath.Join(repo, "timer.go"), []byte("package oven\n"), 0o600))
	gittest.Run(t, repo, "add", ".")
	gittest.Run(t, repo, "commit", "--amend", "--no-edit")
	amended, err := Commits(t.Context(), repo)
	require.NoError(t, err)
	assert.NotEqual(t, rows[2].Source, amended[2].Source)
	assert.Equal(t, rows[2].SHA, amended[2].SHA)
}
