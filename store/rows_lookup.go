package store

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

// lookupTerms is how many terms a text is looked up by. Long ones are rare, and so quick.
const lookupTerms = 4

// RowsWith returns the last few rows of a role that may hold a text, in order of
// ingest: those that have its longest words. It ranks nothing and reads no row, so
// it is quicker than a search, and leaves it to the caller to make sure.
func (s *Store) RowsWith(text string, role memory.Role, limit int) ([]RowInfo, error) {
	terms := strings.Fields(string(search.AppendTerms(nil, text)))
	if len(terms) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	keys, err := searchIndex{db: s.reads, last: math.MaxInt}.Match(terms[:min(len(terms), lookupTerms)])
	if err != nil {
		return nil, err
	}
	numbers := []int64{}
	for _, key := range slices.Backward(keys) {
		if len(numbers) < limit && key.In([]memory.Role{role}) {
			numbers = append(numbers, key.Row())
		}
	}
	return s.selectRows("n IN (SELECT value FROM json_each(?)) AND role = ?", jsonList(numbers), role)
}

// FailedRows returns the last results of calls that failed, in order of ingest.
func (s *Store) FailedRows(limit int) ([]RowInfo, error) {
	return s.selectRows("n IN (SELECT n FROM rows WHERE flags & ? != 0 AND role = ? ORDER BY n DESC LIMIT ?)", flagFailed, memory.RoleResult, limit)
}

// SectionsOf returns the rows of documents that were first read from the given files.
func (s *Store) SectionsOf(sources []string) ([]memory.SHA, error) {
	return collect(s.reads, column[memory.SHA], `SELECT sha FROM spans CROSS JOIN rows ON n BETWEEN first AND last
		WHERE source IN (SELECT value FROM json_each(?)) AND role = ?`, jsonList(sources), memory.RoleDocument)
}

// Places returns the files that the rows were read from, and the folders that
// their sessions began in, sorted.
func (s *Store) Places() ([]string, error) {
	firsts, err := s.selectRows("n IN (SELECT first FROM spans)")
	if err != nil {
		return nil, err
	}
	var places []string
	for batch := range slices.Chunk(firsts, 64) {
		rows, err := s.ReadRows(batch)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			places = append(places, batch[i].Source, rows[i].Dir)
		}
	}
	return lists.Without(lists.Sorted(places), []string{""}), nil
}

// RowsByPrefix returns the rows whose sha starts with the given hex digits.
func (s *Store) RowsByPrefix(prefix string) ([]RowInfo, error) {
	return s.selectRows("sha >= ?1 AND sha < ?1 || 'g'", prefix)
}

// RowsOfSource returns the rows that were first read from a file, or from any under a
// folder. That takes in a repository's commits and a database's sessions, named PATH#ID.
func (s *Store) RowsOfSource(path string) ([]RowInfo, error) {
	return s.selectRows(`n IN (SELECT n FROM spans JOIN rows ON n BETWEEN first AND last
		WHERE source = ?1 OR instr(source, ?2) = 1 OR source = ?1 || '#' || session OR role = ?3 AND instr(source, ?1 || '#') = 1)`,
		path, strings.TrimSuffix(path, "/")+"/", memory.RoleCommit)
}
