package store

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

// RowsWith returns the last few rows of a role that have every word of text, in
// order of ingest. It ranks nothing and reads no text, so it is quicker than a search.
func (s *Store) RowsWith(text string, role memory.Role, limit int) ([]RowInfo, error) {
	terms := strings.Fields(string(search.AppendTerms(nil, text)))
	if len(terms) == 0 {
		return nil, nil
	}
	keys, err := searchIndex{db: s.reads, last: math.MaxInt}.Match(terms)
	if err != nil {
		return nil, err
	}
	numbers := []int64{}
	for _, key := range slices.Backward(keys) {
		if len(numbers) < limit && key.In([]memory.Role{role}) {
			numbers = append(numbers, key.Row())
		}
	}
	list, _ := json.Marshal(numbers) // numbers cannot fail
	return s.selectRows("n IN (SELECT value FROM json_each(?)) AND role = ?", string(list), role)
}
