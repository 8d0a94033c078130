package tests

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/levels"
)

func TestUpdateSaysWhereItLooked(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.env = append(u.env, "CODEX_HOME="+u.home+"/elsewhere")
	message := u.fails(1, "update")
	for _, place := range []string{".claude/projects", "elsewhere/sessions", ".gemini/tmp", ".pi/agent/sessions", "share/opencode", ".aider.chat.history.md"} {
		assert.Contains(t, message, place)
	}
	assert.NoDirExists(t, u.store)

	u.fails(1, "update", "no-such-file")
	u.fails(1, "ingest", u.write("empty.jsonl", ""))
	assert.NoDirExists(t, u.store)
	assert.Contains(t, u.ok("projects"), "No projects yet")
}

func TestTheMemoryOutlivesItsTranscripts(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	path := u.keep(u.sessionHere("first", 1).says(pnpmRule))
	u.ok("update")
	require.NoError(t, os.Remove(path))
	assert.Contains(t, u.ok("update"), pnpmRule)
}

func TestCommandsAndHooksAgreeOnTheProject(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	tree, link, moved := filepath.Join(u.home, "tree"), filepath.Join(u.home, "link"), filepath.Join(u.home, "moved")
	gittest.Run(t, u.dir, "remote", "add", "origin", "https://example.com/team/app")
	gittest.Run(t, u.dir, "worktree", "add", "-q", tree)
	require.NoError(t, os.Symlink(u.dir, link))
	sub := filepath.Dir(u.write("app/src/main.go", ""))
	u.keep(u.in(tree).sessionHere("first", 1).says(pnpmRule))
	u.in(sub).ok("update")

	knows := func(dir string) {
		assert.Contains(t, u.in(dir).ok("show"), pnpmRule, dir)
		assert.Contains(t, u.in(u.home).hook("session-start", object{"cwd": dir}), pnpmRule, dir)
	}
	for _, dir := range []string{u.dir, tree, link, sub} {
		knows(dir)
	}
	gittest.Run(t, u.dir, "remote", "set-url", "origin", "https://example.com/other/name")
	require.NoError(t, os.Rename(u.dir, moved))
	knows(moved)

	namesake := u.in(gittest.New(t, filepath.Join(u.home, "other", "app")))
	assert.Empty(t, namesake.hook("session-start", nil))
	namesake.fails(1, "show")
}

func TestUpdateAllReadsEveryProject(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	shop, private := u.in(gittest.New(t, filepath.Join(u.home, "shop"))), u.in(gittest.New(t, filepath.Join(u.home, "private")))
	gone := u.in(filepath.Join(u.home, "app-hotfix"))
	u.keep(u.sessionHere("app", 1).says(pnpmRule))
	shop.keep(shop.sessionHere("shop", 1).says("Never round a price before the total."))
	private.keep(private.sessionHere("private", 1).says("Never tell anyone."))
	stray := gone.keep(gone.sessionHere("gone", 1).says("Always tag a hotfix before you push it."))
	u.configure("[hooks]\ndisable = [%q]\n", private.dir)

	assertInOrder(t, u.ok("projects"), shop.dir, "Not read yet: 2 projects", gone.dir+" (gone)", stray)
	assert.Contains(t, u.run("update").stderr, gone.dir)
	u.fails(2, "update", "--all", "--project", "app")

	type updated struct {
		Project string
		Rows    int
		Gone    bool
	}
	assert.ElementsMatch(t, []updated{{"app", 0, false}, {"shop", 1, false}, {"app-hotfix", 1, true}}, decoded[[]updated](u, "update", "--all"))
	assert.Contains(t, shop.ok("show"), "Never round")
	assert.NotContains(t, u.ok("show"), "Never round")
	assert.Contains(t, u.ok("show", "--project", "app-hotfix"), "tag a hotfix")
	assert.NotContains(t, u.ok("projects"), "private")
}

func TestInstallReadsTheHistoryAndPrintsTheFirstBrief(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	shop := u.in(gittest.New(t, filepath.Join(u.home, "shop")))
	u.keep(u.sessionHere("app", 1).says(pnpmRule))
	shop.keep(shop.sessionHere("shop", 1).says("Never round a price before the total."))
	server := newModelServer(t, func(chatRequest) string { return "" })
	u.configure("[model]\nbase_url = %q\nname = \"m\"\nbackground = true\n", server.url)

	assert.Contains(t, u.ok("install", "claude"), pnpmRule)
	shop.fails(1, "show")
	u.ok("install", "claude", "--yes")
	assert.Contains(t, shop.ok("show"), "Never round")
	assert.Empty(t, server.seen())

	u.configure("broken")
	assert.Contains(t, u.ok("uninstall", "claude"), "Took mem out")
	assert.Contains(t, u.fails(2, "uninstall", "vim"), "claude, codex, copilot, cursor, gemini, opencode or pi")
}

func TestInstallPassesOnTheProject(t *testing.T) {
	t.Parallel()
	h := playedHost{newDeveloper(t), "claude"}
	h.ok("update", "--project", "named", h.save(firstDay()))
	assert.Contains(t, h.run("install", "claude", "--project", "named").stderr, "every folder will share")
	assert.Contains(t, h.fire("SessionStart", object{}), "# Memory of named")
	assert.Regexp(t, `"--project",\s*"named"`, snapshot(t, h.home)[".claude.json"])
	h.ok("uninstall", "claude")
	assert.NoDirExists(t, filepath.Join(h.home, ".claude"))
}

func TestInstallInARepository(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.env = append(u.env, "PATH="+filepath.Dir(binary))
	u.in(filepath.Dir(u.write("app/src/main.go", ""))).ok("install", "claude", "--repo")
	files := snapshot(t, u.home)
	assert.Contains(t, files["app/.claude/settings.json"], `"command": "mem hook session-start"`)
	assert.JSONEq(t, `{"mcpServers": {"mem": {"type": "stdio", "command": "mem", "args": ["mcp"]}}}`, files["app/.mcp.json"])
	assert.NoDirExists(t, filepath.Join(u.home, ".claude"))
}

func TestOpencodesDatabaseIsSplitByProject(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	db, err := sql.Open("sqlite3", u.write(".local/share/opencode/opencode.db", ""))
	require.NoError(t, err)
	_, err = db.Exec(`CREATE TABLE session (id, project_id, parent_id, directory, title, time_created, time_updated);
		CREATE TABLE message (id, session_id, time_created, time_updated, data);
		CREATE TABLE part (id, message_id, session_id, time_created, time_updated, data)`)
	require.NoError(t, err)
	for id, session := range map[string][2]string{"ses_1": {u.dir, pnpmRule}, "ses_2": {u.home, "Never round a price before the total."}} {
		_, err = db.Exec(`INSERT INTO session VALUES (?, 'p', NULL, ?, '', 1, 1);
			INSERT INTO message VALUES (?, ?, 1, 1, '{"role":"user","time":{"created":1772442000000}}');
			INSERT INTO part VALUES (?, ?, ?, 1, 1, json_object('type', 'text', 'text', ?))`, id, session[0], id, id, id, id, id, session[1])
		require.NoError(t, err)
	}
	require.NoError(t, db.Close())

	memory := u.ok("update")
	assert.Contains(t, memory, pnpmRule)
	assert.NotContains(t, memory, "Never round")

	path := filepath.Join(u.home, ".local/share/opencode/opencode.db")
	require.NoError(t, os.Remove(path))
	u.ok("forget", "--yes", "--source", path)
	u.requireNowhere(pnpmRule)
}

func TestCommitMessagesAreReadOnRequest(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	gittest.Commit(t, u.dir, "Use Postgres instead of SQLite, because two servers write at once")
	assert.Contains(t, u.ok("update", "--git"), "Postgres")
	assert.Zero(t, decoded[levels.Ingested](u, "ingest", "--git").Rows)
	assert.Contains(t, u.in(u.home).fails(1, "update", "--git"), "read the commits")
}

func TestResume(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	assert.Contains(t, u.fails(1, "resume"), "nothing is stored")
	stopped := u.keep(u.sessionHere("stopped-1", 3).says("Add a retry to the uploader.").
		calls("Edit", object{"file_path": u.dir + "/upload.go", "old_string": "a", "new_string": "b"}, "ok", false).
		replies("The retry is in; the backoff comes next."))
	other := u.sessionHere("stopped-2", 2)
	other.branch = "billing"
	u.keep(other.says("Rename the billing module.").replies("Renamed."))
	asking := u.sessionHere("asking", 0)
	asking.clock = time.Now().Add(-10 * time.Second)
	u.keep(asking.says("Carry on with what the other agent was doing.").replies("I will look it up."))

	// No update has run, and no hook.
	assertInOrder(t, u.ok("resume"), "stopped-1", "Claude Code on branch main", "Add a retry", "backoff comes next", "upload.go")
	require.NoError(t, os.Remove(stopped))
	assert.Contains(t, u.ok("resume"), "backoff comes next")
	assert.Contains(t, u.ok("resume", "stopped-2"), "Rename the billing")
	assert.Contains(t, u.fails(1, "resume", "stop"), "give more of its id")
	assert.Contains(t, u.fails(1, "resume", "nope"), "mem sessions")

	gittest.Run(t, u.dir, "switch", "-qc", "billing")
	assert.Contains(t, u.ok("resume"), "Rename the billing")
	gittest.Run(t, u.dir, "switch", "-qc", "fresh")
	assert.Contains(t, u.ok("resume"), "No session has worked on fresh")

	type listed struct{ ID, Title string }
	assert.Equal(t, []listed{{"stopped-2", "Rename the billing module."}}, decoded[[]listed](u, "sessions", "--branch", "billing"))
	assertInOrder(t, u.ok("sessions", "--limit", "2"), "asking", "stopped-2", "and 1 older")
}
