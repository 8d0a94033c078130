package store_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

func erase(t *testing.T, home string, selection store.Selection) store.Erasure {
	t.Helper()
	erasure, err := store.Erase(t.Context(), home, "p", selection, store.Options{})
	require.NoError(t, err)
	return erasure
}

func writeRun(t *testing.T, home, stream string, records ...log.Record) {
	t.Helper()
	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	require.NoError(t, st.WriteRun(t.Context(), stream, records...))
	require.NoError(t, st.Close())
}

// filesOf returns the content of each file under dir, by path.
func filesOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

func putBack(t *testing.T, files map[string]string) {
	t.Helper()
	for path, content := range files {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func requireNowhere(t *testing.T, home, text string) {
	t.Helper()
	for path, content := range filesOf(t, home) {
		require.NotContains(t, content, text, path)
	}
}

func TestEraseTakesARowAndItsDescendants(t *testing.T) {
	s := newStory()
	home := s.write(t)

	erasure := erase(t, home, store.Selection{Text: "USE  PNPM"})

	assert.Len(t, erasure.Rows, 1)
	assert.Equal(t, 2, erasure.Memories)
	requireBroken(t, home)
	requireNowhere(t, home, "pnpm")
	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	defer st.Close()
	rows, err := st.RowsBetween(0, 2)
	require.NoError(t, err)
	require.Len(t, rows, 1)
	assert.Equal(t, s.uncited.SHA, rows[0].SHA)
	_, err = st.Memory(s.l2.SHA)
	assert.ErrorIs(t, err, store.ErrNotFound)
}

// A client can restate a row without citing it, so what counts is what it was sent.
func TestEraseFollowsWhatARunWasSent(t *testing.T) {
	for name, c := range map[string]struct {
		run      log.Run
		memories int
	}{
		"every row":      {log.Run{Rows: log.RowSet{To: 2}}, 2},
		"earlier rows":   {log.Run{Rows: log.RowSet{To: 1}}, 0},
		"only the users": {log.Run{Rows: log.RowSet{To: 2}, Reads: []memory.Kind{memory.KindUser}}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory()
			s.editRun = func(run []log.Record) { run[0].Run.Rows, run[0].Run.Reads = c.run.Rows, c.run.Reads }
			home := s.write(t)
			assert.Equal(t, c.memories, erase(t, home, store.Selection{Rows: []memory.SHA{s.uncited.SHA}}).Memories)
			requireBroken(t, home)
		})
	}
}

func TestEraseFindsTextThatOnlyAMemoryHolds(t *testing.T) {
	s := newStory()
	s.l1.Entries[0].Replaces = []memory.Former{{Text: "Use yarn."}}
	home := s.write(t)

	erasure := erase(t, home, store.Selection{Text: "yarn"})

	assert.Empty(t, erasure.Rows)
	requireNowhere(t, home, "yarn")
	requireBroken(t, home)
}

func TestAnErasedMemoryCanBeMadeAgain(t *testing.T) {
	s := newStory()
	s.editRun = func(run []log.Record) { run[0].Run.Rows.To = 2 }
	home := s.write(t)
	erase(t, home, store.Selection{Text: "understood"})

	writeRun(t, home, "rules", oneTurnRun(s.l1)...)
	writeRun(t, home, log.Synthesis, oneTurnRun(s.l2)...)

	requireBroken(t, home)
	require.NoError(t, store.Rebuild(t.Context(), home, "p", store.Options{}))
	requireBroken(t, home)
}

func TestAnIndexFromBeforeAnErasureIsNeverServed(t *testing.T) {
	home := newStory().write(t)
	old := filesOf(t, filepath.Join(home, "index"))
	erase(t, home, store.Selection{Text: "pnpm"})
	putBack(t, old)

	requireBroken(t, home, 9)
	_, err := store.Open(t.Context(), home, "p", store.Options{Mode: store.Peek})
	require.Error(t, err)
	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	require.NoError(t, st.Close())
	requireNowhere(t, home, "pnpm")
}

func TestEraseRefusesADamagedLogAndChangesNothing(t *testing.T) {
	home := newStory().write(t)
	rewriteLog(t, home, log.Evidence, replacing("Understood", "Understand"))
	before := filesOf(t, filepath.Join(home, "log"))

	_, err := store.Erase(t.Context(), home, "p", store.Selection{Rows: []memory.SHA{newStory().cited.SHA}}, store.Options{})

	require.ErrorIs(t, err, store.ErrDamaged)
	assert.Equal(t, before, filesOf(t, filepath.Join(home, "log")))
}

func TestInvariant10Erasure(t *testing.T) {
	// These cases have no index, which would break invariant 9 as well.
	erased := func(t *testing.T) (home string, evidence map[string]string) {
		home = newStory().write(t)
		evidence = filesOf(t, filepath.Join(home, "log", "p", log.Evidence))
		erase(t, home, store.Selection{Text: "pnpm"})
		require.NoError(t, os.RemoveAll(filepath.Join(home, "index")))
		return home, evidence
	}
	repairs := func(t *testing.T, home string) {
		repair(t, home)
		requireNowhere(t, home, "pnpm")
	}
	t.Run("an erased row is back", func(t *testing.T) {
		home, evidence := erased(t)
		putBack(t, evidence)
		requireBroken(t, home, 10)
		repairs(t, home)
	})
	t.Run("text is gone with no tombstone", func(t *testing.T) {
		home, _ := erased(t)
		require.NoError(t, os.RemoveAll(filepath.Join(home, "log", "p", log.Forgotten)))
		requireBroken(t, home, 10)
		repairs(t, home)
	})
	t.Run("a memory descends from an erased row", func(t *testing.T) {
		home, _ := erased(t)
		m := newStory().l1
		m.Entries[0].Text = "Use the fast package manager."
		m.SHA = m.Sum()
		writeRun(t, home, "rules", oneTurnRun(m)...)
		requireBroken(t, home, 10)
		repairs(t, home)
	})
	t.Run("a new row holds the text", func(t *testing.T) {
		home, _ := erased(t)
		row := memory.Row{Role: memory.RoleUser, Text: "pnpm again", Origin: "3"}
		row.SHA = row.Sum()
		writeRun(t, home, log.Evidence, log.Record{Run: &log.Run{}}, log.Record{Row: &row}, log.Record{End: &log.End{Reason: log.Completed}})
		requireBroken(t, home, 10)
		erase(t, home, store.Selection{Text: "pnpm"})
		requireBroken(t, home)
	})
}
