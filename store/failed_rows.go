package store

import "github.com/mem-engine/mem/memory"

// FailedRows returns the last results of calls that failed, in order of ingest.
func (s *Store) FailedRows(limit int) ([]RowInfo, error) {
	return s.selectRows("n IN (SELECT n FROM rows WHERE flags & ? != 0 AND role = ? ORDER BY n DESC LIMIT ?)", flagFailed, memory.RoleResult, limit)
}
