package transcript

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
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
	require.Equal(t, []string{"1 commit: Add a timer\n\nEggs burn without one.", "1 commit: Fix", "1 commit: Fix"}, brief(rows))
	assert.NotEqual(t, rows[1].SHA, rows[2].SHA)
	assert.Equal(t, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), rows[0].Time)
	assert.True(t, strings.HasPrefix(rows[0].Source, repo+"#"))

	write(t, repo, "timer.go", "package oven\n")
	gittest.Run(t, repo, "add", ".")
	gittest.Run(t, repo, "commit", "--amend", "--no-edit")
	amended, err := Commits(t.Context(), repo)
	require.NoError(t, err)
	assert.NotEqual(t, rows[2].Source, amended[2].Source)
	assert.Equal(t, shas(rows), shas(amended))
}
