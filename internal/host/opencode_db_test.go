//go:build cgo

package host

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	_ "github.com/mattn/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// newDatabase stores the sample export, and a session of another project, as
// opencode would. While db is open, all of it is in the write-ahead log.
func newDatabase(t *testing.T) (path string, db *sql.DB) {
	path = filepath.Join(t.TempDir(), "opencode.db")
	db, err := sql.Open("sqlite3", path+"?_journal_mode=WAL&_synchronous=OFF")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	execute(t, db, `CREATE TABLE session(id, parent_id, directory); CREATE TABLE message(id, session_id, time_created, data);
		CREATE TABLE part(id, message_id, session_id, data);
		INSERT INTO session VALUES ('ses_1', NULL, '/work/oven'), ('ses_2', 'ses_0', '/work/fridge');
		INSERT INTO message VALUES ('m', 'ses_2', 1, '{"role":"user"}'), ('n', 'ses_2', 2, '{broken');
		INSERT INTO part VALUES ('p', 'm', 'ses_2', '{"type":"text","text":"Find the milk."}')`)
	var export struct {
		Messages []struct {
			Info  json.RawMessage
			Parts []json.RawMessage
		}
	}
	require.NoError(t, json.Unmarshal([]byte(sample(t, "opencode.json")), &export))
	for i, message := range export.Messages {
		id := fmt.Sprint("msg_", i)
		execute(t, db, `INSERT INTO message VALUES (?, 'ses_1', ?, ?)`, id, i, string(message.Info))
		for j, part := range message.Parts {
			execute(t, db, `INSERT INTO part VALUES (?, ?, 'ses_1', ?)`, fmt.Sprint(id, j), id, string(part))
		}
	}
	return path, db
}

func execute(t *testing.T, db *sql.DB, statement string, arguments ...any) {
	t.Helper()
	_, err := db.Exec(statement, arguments...)
	require.NoError(t, err)
}

func folderState(t *testing.T, dir string) map[string]memory.SHA {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	state := map[string]memory.SHA{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		state[entry.Name()] = memory.Digest(string(data))
	}
	return state
}

func TestDatabaseIsReadAndNeverChanged(t *testing.T) {
	live, db := newDatabase(t)
	copyOf := func(suffixes ...string) string {
		dir := filepath.Join(t.TempDir(), "odd? name#100%")
		for _, suffix := range suffixes {
			data, err := os.ReadFile(live + suffix)
			require.NoError(t, err)
			write(t, dir, "opencode.db"+suffix, string(data))
		}
		return filepath.Join(dir, "opencode.db")
	}
	paths := map[string]string{"after a crash": copyOf("", "-wal", "-shm"), "a copy with its log": copyOf("", "-wal")}
	require.NoError(t, db.Close())
	paths["closed"] = copyOf("")

	for name, path := range paths {
		before := folderState(t, filepath.Dir(path))
		file, err := Formats().Read(t.Context(), path+"#ses_1")
		require.NoError(t, err, name)
		assert.Equal(t, shas(read(t, sample(t, "opencode.json")).Rows), shas(file.Rows), name)
		assert.Equal(t, before, folderState(t, filepath.Dir(path)), name)
	}
}

func TestDatabaseSessions(t *testing.T) {
	path, _ := newDatabase(t)
	headers, err := Formats().Heads(path)
	require.NoError(t, err)
	assert.Equal(t, []transcript.Header{
		{Format: "opencode", Session: "ses_1", Path: path + "#ses_1", Dir: "/work/oven"},
		{Format: "opencode", Session: "ses_2", Path: path + "#ses_2", Dir: "/work/fridge"},
	}, headers)

	all, err := Formats().Read(t.Context(), path)
	require.NoError(t, err)
	assert.Equal(t, "1 assistant subagent: Find the milk.", brief(all.Rows)[len(wantRows["opencode.json"])])
	assert.Equal(t, []transcript.Skip{{Line: 2, Reason: "broken JSON", Count: 1}}, all.Skips)

	c, err := Formats().Load(t.Context(), path+"#ses_1")
	require.NoError(t, err)
	requireSameRows(t, all, c)
	_, err = Formats().Load(t.Context(), path)
	assert.ErrorContains(t, err, "FILE#SESSION")
	_, err = Formats().Read(t.Context(), path+"#ses_9")
	assert.ErrorContains(t, err, `no session "ses_9"`)
}

func TestWalkSeesWhichSessionChanged(t *testing.T) {
	path, db := newDatabase(t)
	paths := []string{path + "#ses_1", path + "#ses_2", path}
	before, problems := Formats().Walk(paths)
	require.Empty(t, problems)
	execute(t, db, `UPDATE part SET data = '{"type":"text","text":"Find the oat milk."}' WHERE id = 'p'`)
	after, _ := Formats().Walk(paths)
	for i, changed := range []bool{false, true, true} {
		assert.Equal(t, changed, before[i].Info.Size() != after[i].Info.Size(), paths[i])
	}
}

func TestAnotherDatabaseIsUnknown(t *testing.T) {
	path, db := newDatabase(t)
	execute(t, db, `DROP TABLE part`)
	_, err := Formats().Read(t.Context(), path)
	assert.ErrorIs(t, err, transcript.ErrUnknownFormat)
}

func TestAnUndoInTheDatabaseIsSeen(t *testing.T) {
	path, db := newDatabase(t)
	path += "#ses_1"
	before, _ := Formats().Walk([]string{path})
	execute(t, db, `ALTER TABLE session ADD revert`)
	execute(t, db, `UPDATE session SET revert = json_object('messageID', (SELECT min(id) FROM message WHERE session_id = 'ses_1'))`)
	after, problems := Formats().Walk([]string{path})
	require.Empty(t, problems)
	assert.NotEqual(t, before[0].Info.Size(), after[0].Info.Size())
	file, err := Formats().Read(t.Context(), path)
	require.NoError(t, err)
	assert.Empty(t, file.Rows)
}
