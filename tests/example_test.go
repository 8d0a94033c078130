package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// exampleUser returns a user whose project has read the made-up example.
func exampleUser(t *testing.T) *user {
	u := newUser(t)
	out := u.run("update", filepath.Join(testenv.Root(), "example", "transcripts"))
	require.Zero(t, out.code, out.stderr)
	require.NotContains(t, out.stderr, "mem:", "the example is read without a warning")
	return u
}

// The example's README promises each of these.
func TestExampleShowsWhatMemIsFor(t *testing.T) {
	t.Parallel()
	u := exampleUser(t)
	entries := decoded[levels.View](u, "show").Entries
	holding := func(topic, phrase string) (found []levels.EntryView) {
		for _, entry := range entries {
			if entry.Topic == topic && strings.Contains(entry.Text, phrase) {
				found = append(found, entry)
			}
		}
		return found
	}

	for _, rule := range []string{"use pnpm", "edit a migration"} {
		require.Len(t, holding(memory.QueryRules, rule), 1, rule)
		assert.Equal(t, 2, holding(memory.QueryRules, rule)[0].Sessions, rule)
	}
	assert.Len(t, holding(memory.QueryCommands, "`pnpm test`"), 1)
	assert.Empty(t, holding(memory.QueryCommands, "`npm"))
	assert.Len(t, holding(memory.QueryDecisions, "SQLite instead of Postgres, because"), 1)
	assert.Len(t, holding(memory.QueryPitfalls, "the fix is to open `:memory:`"), 1)
	assert.Len(t, holding(memory.QueryPitfalls, "is in UTC, so take"), 1)
	assert.Len(t, holding(memory.QueryOpenWork, "waiting list"), 1)
	assert.Empty(t, holding(memory.QueryOpenWork, "reminder"))

	photos := holding(memory.QueryDecisions, "store the photos")
	require.Len(t, photos, 1)
	assert.Contains(t, photos[0].Text, "S3")
	assert.Contains(t, u.ok("why", photos[0].ID), "store the photos on the local disk")
}
