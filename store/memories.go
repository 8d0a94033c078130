package store

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/mem-engine/mem/memory"
)

// Memory reads a memory from the log. The empty sha gives the zero memory, and
// an erased one gives [ErrNotFound].
func (s *Store) Memory(sha memory.SHA) (memory.Memory, error) {
	if sha == "" {
		return memory.Memory{}, nil
	}
	var stream, run string
	var offset, size int64
	err := s.reads.QueryRow(`SELECT stream, run, offset, size FROM memories JOIN runs ON runs.id = run
		WHERE sha = ? AND NOT memories.erased`, sha).Scan(&stream, &run, &offset, &size)
	if errors.Is(err, sql.ErrNoRows) {
		return memory.Memory{}, fmt.Errorf("memory %s: %w", sha.Short(), ErrNotFound)
	} else if err != nil {
		return memory.Memory{}, indexError(err)
	}

	lines := lineReader{layout: s.layout}
	defer lines.close()
	record, err := lines.read(stream, run, offset, size)
	if err != nil {
		return memory.Memory{}, err
	}
	if record.Memory == nil || record.Memory.SHA != sha {
		return memory.Memory{}, damaged(s.run(stream, run), errors.New("it lacks memory "+sha.Short()))
	}
	return *record.Memory, nil
}
