package store_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// repair repairs a project, and requires that it then verifies.
func repair(t *testing.T, home string) store.Repaired {
	t.Helper()
	repaired, err := store.Repair(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	requireBroken(t, home)
	return repaired
}

// wiping overwrites a stretch of one line, counted from 1, as a bad disk does.
func wiping(line int) func([]byte) []byte {
	return func(data []byte) []byte {
		lines := slices.Collect(bytes.Lines(data))
		clear(lines[line-1][2:20])
		return data
	}
}

func keepingLines(n int) func([]byte) []byte {
	return func(data []byte) []byte { return slices.Concat(slices.Collect(bytes.Lines(data))[:n]...) }
}

func storedTexts(t *testing.T, home string) (texts []string) {
	t.Helper()
	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	defer st.Close()
	infos, err := st.RowsBetween(0, 100)
	require.NoError(t, err)
	rows, err := st.ReadRows(infos)
	require.NoError(t, err)
	for _, row := range rows {
		texts = append(texts, row.Text)
	}
	return texts
}

func TestEveryFlippedByteIsReported(t *testing.T) {
	home := newStory().write(t)
	erase(t, home, store.Selection{Text: "understood"})
	// The logs alone must show it, as in a backup.
	require.NoError(t, os.RemoveAll(filepath.Join(home, "index")))
	for path, content := range filesOf(t, filepath.Join(home, "log")) {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		require.NoError(t, err)
		for i := 0; i < len(content); i += testenv.Stride(7) {
			_, err := f.WriteAt([]byte{content[i] ^ 1<<(i%8)}, int64(i))
			require.NoError(t, err)
			report, err := store.Verify(t.Context(), home, "p", store.Options{})
			require.NoError(t, err)
			require.False(t, report.OK, "byte %d of %s", i, path)
			_, err = f.WriteAt([]byte{content[i]}, int64(i))
			require.NoError(t, err)
		}
		require.NoError(t, f.Close())
	}
}

func TestRepairRestoresAChangedByteInEveryFile(t *testing.T) {
	home := newStory().write(t)
	logs := filepath.Join(home, "log")
	whole := filesOf(t, logs)
	for path, content := range whole {
		data := []byte(content)
		data[len(data)/2] ^= 0x10
		require.NoError(t, os.WriteFile(path, data, 0o600))
	}

	repaired := repair(t, home)

	assert.Len(t, repaired.Mended, len(whole))
	assert.Equal(t, whole, filesOf(t, logs))
}

func TestRepairLeavesAHealthyStoreAlone(t *testing.T) {
	home := newStory().write(t)
	before := filesOf(t, home)
	assert.Zero(t, repair(t, home).Faults)
	assert.Equal(t, before, filesOf(t, home))
}

func TestRepairKeepsWhatIsWhole(t *testing.T) {
	all := []string{"Use pnpm.", "Understood.", "Later."}
	for name, c := range map[string]struct {
		stream  string
		damage  func([]byte) []byte
		rows    []string
		dropped int
	}{
		"the run line of an ingest": {log.Evidence, wiping(1), all, 2},
		"a cited row":               {log.Evidence, wiping(2), all[1:], 2},
		"a row read but not cited":  {log.Evidence, wiping(3), []string{all[0], all[2]}, 2},
		"the end of an ingest":      {log.Evidence, wiping(4), all, 0},
		"the tail of an ingest":     {log.Evidence, keepingLines(2), []string{all[0], all[2]}, 2},
		"a whole ingest":            {log.Evidence, keepingLines(0), all[2:], 2},
		"a level 1 memory":          {"rules", wiping(2), all, 2},
		"a level 2 memory":          {log.Synthesis, wiping(2), all, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory()
			s.editRun = func(run []log.Record) { run[0].Run.Rows.To = 2 }
			home := s.write(t)
			row := memory.Row{Role: memory.RoleUser, Text: "Later.", Origin: "3"}
			row.SHA = row.Sum()
			writeRun(t, home, log.Evidence, log.Record{Run: &log.Run{}}, log.Record{Row: &row}, log.Record{End: &log.End{Reason: log.Completed}})
			var damaged string
			rewriteLog(t, home, c.stream, func(data []byte) []byte {
				data = c.damage(data)
				damaged = string(data)
				return data
			})
			require.ErrorIs(t, rebuildWithoutIndex(t, home), store.ErrDamaged)

			repaired := repair(t, home)

			assert.Equal(t, c.rows, storedTexts(t, home))
			assert.Equal(t, c.dropped, repaired.Runs)
			assert.Contains(t, slices.Collect(maps.Values(filesOf(t, repaired.Quarantine))), damaged)
		})
	}
}

func rebuildWithoutIndex(t *testing.T, home string) error {
	require.NoError(t, os.RemoveAll(filepath.Join(home, "index")))
	return store.Rebuild(t.Context(), home, "p", store.Options{})
}

// No chain shows that the newest ingest has lost whole lines.
func TestALostTailIsFoundByItsWitnesses(t *testing.T) {
	s := newStory()
	s.editRun = func(run []log.Record) { run[0].Run.Rows.To = 2 }
	home := s.write(t)
	rewriteLog(t, home, log.Evidence, keepingLines(2))

	requireBroken(t, home, 7, 9)
	require.ErrorIs(t, store.Rebuild(t.Context(), home, "p", store.Options{}), store.ErrDamaged)
	require.ErrorIs(t, rebuildWithoutIndex(t, home), store.ErrDamaged)
	requireBroken(t, home, 7)

	assert.Equal(t, 2, repair(t, home).Runs)
	assert.Equal(t, []string{"Use pnpm."}, storedTexts(t, home))
}

func TestRepairKeepsTheOtherCorrections(t *testing.T) {
	home := newStory().write(t)
	pin := func(text string) log.Record {
		return log.Record{Correction: &log.Correction{Kind: log.Pin, Entry: memory.Entry{Text: text}}}
	}
	writeRun(t, home, log.Corrections, log.Record{Run: &log.Run{Key: "pins"}}, pin("one"), pin("two"), log.Record{End: &log.End{Reason: log.Completed}})
	rewriteLog(t, home, log.Corrections, wiping(2))

	assert.Len(t, repair(t, home).Lost, 1)

	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	defer st.Close()
	run, err := st.LastRun(store.RunFilter{Stream: log.Corrections, Key: "pins", Done: true})
	require.NoError(t, err)
	records, err := st.Records(run)
	require.NoError(t, err)
	assert.Equal(t, "two", records[1].Correction.Entry.Text)
}

func TestRepairKeepsACorrectionWhoseRunLostItsEnd(t *testing.T) {
	home := newStory().write(t)
	pin := log.Correction{Kind: log.Pin, Entry: memory.Entry{Text: "one"}}
	writeRun(t, home, log.Corrections, log.Record{Run: &log.Run{Key: "pins"}}, log.Record{Correction: &pin}, log.Record{End: &log.End{Reason: log.Completed}})
	rewriteLog(t, home, log.Corrections, keepingLines(2))

	repair(t, home)

	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	defer st.Close()
	kept, err := st.Corrections("pins")
	require.NoError(t, err)
	assert.Equal(t, []log.Correction{pin}, kept)
}
