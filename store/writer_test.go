package store

import (
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/log"
)

func openNew(t *testing.T) *Store {
	t.Helper()
	s, err := Open(t.Context(), t.TempDir(), "p", Options{Mode: Create})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func TestAPanicWhileIndexingIsAnErrorAndTheNextWriterCatchesUp(t *testing.T) {
	s := openNew(t)
	writeRun := func() error {
		return s.WriteRun(t.Context(), log.Evidence, log.Record{Run: &log.Run{}}, log.Record{End: &log.End{Reason: log.Completed}})
	}
	db := s.db
	s.db = nil
	require.ErrorContains(t, writeRun(), "panic: runtime error")

	s.db = db
	require.NoError(t, writeRun())
	runs, err := s.Runs(RunFilter{Stream: log.Evidence, Done: true})
	require.NoError(t, err)
	assert.Len(t, runs, 2)
}

func TestAPanicInATransactionFreesTheIndex(t *testing.T) {
	s := openNew(t)
	require.Panics(t, func() { _ = s.write(func(*sql.Tx) error { panic("a bug") }) })
	require.Zero(t, s.db.Stats().InUse)
	assert.NoError(t, s.MarkFiles([]FileMark{{Path: "a", Stamp: "1", Outcome: []byte("{}")}}))
}

func TestAWriteThatWaitedInVainCanBeTriedAgain(t *testing.T) {
	s, err := Open(t.Context(), t.TempDir(), "p", Options{Mode: Create, Wait: 50 * time.Millisecond})
	require.NoError(t, err)
	defer s.Close()
	marks := []FileMark{{Path: "a", Stamp: "1", Outcome: []byte("{}")}}
	stillReader, err := disk.TryLock(s.logs(), disk.Shared)
	require.NoError(t, err)
	require.ErrorIs(t, s.MarkFiles(marks), ErrBusy)

	stillReader.Unlock()
	assert.NoError(t, s.MarkFiles(marks))
}
