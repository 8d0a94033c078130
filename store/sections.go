package store

import (
	"encoding/json"

	"github.com/mem-engine/mem/memory"
)

// SectionsOf returns the rows of documents that were first read from the given files.
func (s *Store) SectionsOf(sources []string) ([]memory.SHA, error) {
	list, _ := json.Marshal(sources) // strings cannot fail
	return collect(s.reads, column[memory.SHA], `SELECT sha FROM spans CROSS JOIN rows ON n BETWEEN first AND last
		WHERE source IN (SELECT value FROM json_each(?)) AND role = ?`, string(list), memory.RoleDocument)
}
