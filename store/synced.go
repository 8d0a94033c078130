package store

import (
	"context"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// syncedKey is the key of the empty run of corrections that marks a project as synced.
var syncedKey = memory.Digest("mem/synced/1")

// Synced reports whether the project is kept on several machines. The order in which
// things were stored then means nothing, since each machine has its own.
func (s *Store) Synced() (bool, error) {
	run, err := s.LastRun(RunFilter{Stream: log.Corrections, Key: syncedKey, Done: true})
	return run.ID != "", err
}

// MarkSynced makes [Store.Synced] true, for good.
func (s *Store) MarkSynced(ctx context.Context) error {
	if synced, err := s.Synced(); synced || err != nil {
		return err
	}
	return s.WriteRun(ctx, log.Corrections, log.Record{Run: &log.Run{Key: syncedKey}}, log.Record{End: &log.End{Reason: log.Completed}})
}
