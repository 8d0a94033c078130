package tests

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wipeTables zeroes the first page of some tables of an index, and of their own indexes.
func (u *user) wipeTables(project string, tables ...string) {
	u.t.Helper()
	path := filepath.Join(u.store, "index", project+".db")
	db, err := sql.Open("sqlite3", path)
	require.NoError(u.t, err)
	index, err := os.ReadFile(path)
	require.NoError(u.t, err)
	for _, table := range tables {
		pages, err := db.Query("SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE tbl_name = ?", table)
		require.NoError(u.t, err)
		for pages.Next() {
			var page, size int
			require.NoError(u.t, pages.Scan(&page, &size))
			clear(index[(page-1)*size : page*size])
		}
	}
	require.NoError(u.t, db.Close())
	require.NoError(u.t, os.WriteFile(path, index, 0o600))
}

func TestEveryWayInHealsADamagedIndex(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(firstDay()))
	for _, command := range []string{"show", "context", "sessions", "resume", "status", "doctor", "projects", "update"} {
		want := u.ok(command)
		u.wipeTables("app", "memories", "spans")
		if got := u.ok(command); command != "update" {
			assert.Equal(t, want, got, command)
		}
		u.requireSound(command)
	}

	u.wipeTables("app", "memories", "spans")
	assert.Contains(t, connectMCP(t, u.command("mcp")).call("search", object{"query": "pnpm"}), "never npm")

	u.ok("pin", "--global", "Sign every commit.")
	u.wipeTables("_global", "runs")
	assert.Contains(t, u.ok("show", "--project", "unknown"), "Sign every commit.")
}

// An update with nothing to read never touches the table of sessions, so the hook has to pass on what it found.
func TestAHookHasADamagedIndexRebuilt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(firstDay()))
	u.wipeTables("app", "spans")

	out := u.runHook(u.command("hook", "session-start"), u.hookInput(nil))
	assert.Contains(t, out.stderr, "damaged")
	assert.Contains(t, u.hook("session-start", nil), "The latest session")
	u.requireSound("after the hook's update")
}
