package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"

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

	if m, ok := s.recent.get(sha); ok {
		return m, nil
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
	s.recent.put(*record.Memory)
	return *record.Memory, nil
}

// recentMemories holds copies of the memories last read, since an update reads most of them twice.
type recentMemories struct {
	mu   sync.Mutex
	list []memory.Memory
}

func (r *recentMemories) put(m memory.Memory) {
	const kept = 16
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = append(r.list[max(0, len(r.list)+1-kept):], copyOf(m))
}

func (r *recentMemories) get(sha memory.SHA) (memory.Memory, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.list, func(m memory.Memory) bool { return m.SHA == sha }); i >= 0 {
		return copyOf(r.list[i]), true
	}
	return memory.Memory{}, false
}

// copyOf returns a memory that shares no list with m.
func copyOf(m memory.Memory) memory.Memory {
	m.Question.Reads, m.Question.Needs = slices.Clone(m.Question.Reads), slices.Clone(m.Question.Needs)
	m.Parents, m.Entries = slices.Clone(m.Parents), slices.Clone(m.Entries)
	for i := range m.Entries {
		e := &m.Entries[i]
		e.Evidence, e.Replaces, e.Sources = slices.Clone(e.Evidence), slices.Clone(e.Replaces), slices.Clone(e.Sources)
	}
	return m
}
