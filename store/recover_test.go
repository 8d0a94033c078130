package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// unacknowledged writes an ingest of one row to a story, and returns its log
// and a function that puts the index back to before it.
func unacknowledged(t *testing.T, home string) (path, run string, rewind func()) {
	evidence := filepath.Join(home, "log", "p", log.Evidence)
	index := filesOf(t, filepath.Join(home, "index"))
	row := memory.Row{Role: memory.RoleUser, Text: "Later.", Origin: "3"}
	row.SHA = row.Sum()
	header := new(log.Run)
	writeRun(t, home, log.Evidence, log.Record{Run: header}, log.Record{Row: &row}, log.Record{End: &log.End{Reason: log.Completed}})
	path = log.Path(evidence, header.ID)
	return path, filesOf(t, evidence)[path], func() { putBack(t, index) }
}

func TestALogCutAtAnyBytePastTheCursor(t *testing.T) {
	t.Parallel()
	home := newStory().write(t)
	path, run, rewind := unacknowledged(t, home)
	for size := len(run); size >= 0; size -= testenv.Stride(23) {
		rewind()
		putBack(t, map[string]string{path: run[:size]})
		requireBroken(t, home)

		want := []string{"Use pnpm.", "Understood."}
		if strings.Count(run[:size], "\n") >= 2 {
			want = append(want, "Later.")
		}
		require.Equal(t, want, storedTexts(t, home), "cut at %d", size)
		report, err := store.Verify(t.Context(), home, "p", store.Options{})
		require.NoError(t, err)
		require.True(t, report.OK, "cut at %d", size)
		require.Empty(t, report.Notes, "cut at %d", size)
	}
}

func TestWhatAPowerLossGarbledIsSetAside(t *testing.T) {
	home := newStory().write(t)
	path, run, rewind := unacknowledged(t, home)
	rewind()
	garbled := wiping(2)([]byte(run))
	require.NoError(t, os.WriteFile(path, garbled, 0o600))

	var warnings []string
	st, err := store.Open(t.Context(), home, "p", store.Options{Notify: func(w string) { warnings = append(warnings, w) }})
	require.NoError(t, err)
	require.NoError(t, st.Close())

	requireBroken(t, home)
	require.Len(t, warnings, 1)
	_, tail, _ := strings.Cut(string(garbled), "\n")
	kept := filesOf(t, filepath.Join(home, "quarantine"))
	require.Len(t, kept, 1)
	for path, content := range kept {
		assert.Contains(t, warnings[0], path)
		assert.Equal(t, tail, content)
	}

	erase(t, home, store.Selection{Text: "later"})
	requireNowhere(t, home, "Later")
}

func TestALogThatLostAcknowledgedLinesIsNotWrittenTo(t *testing.T) {
	home := newStory().write(t)
	rewriteLog(t, home, log.Evidence, keepingLines(3))

	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	defer st.Close()
	_, err = st.Lock(t.Context(), log.Evidence)
	assert.ErrorIs(t, err, store.ErrDamaged)
}

func TestALiveWritersRunIsLeftOpen(t *testing.T) {
	home := newStory().write(t)
	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	w, err := st.Lock(t.Context(), log.Evidence)
	require.NoError(t, err)
	require.NoError(t, w.Commit(log.Record{Run: &log.Run{}}))

	storedTexts(t, home) // opens the store again, and so recovers it

	require.NoError(t, w.Commit(log.Record{End: &log.End{Reason: log.Completed}}))
	require.NoError(t, w.Close())
	require.NoError(t, st.Close())
	requireBroken(t, home)
}
