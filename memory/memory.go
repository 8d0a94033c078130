package memory

import (
	"strconv"

	"github.com/mem-engine/mem/internal/lists"
)

// Level is a node's height above the evidence.
type Level int

// The levels.
const (
	L0 Level = iota // rows
	L1              // memories made from rows
	L2              // memories made from level 1 memories
)

// Memory is a bounded list of entries: a node of level 1 or 2. The zero value
// is the empty memory that a first run starts from.
type Memory struct {
	// SHA is the value of [Memory.Sum].
	SHA      SHA      `json:"sha"`
	Level    Level    `json:"level"`
	Question Question `json:"question"`
	// Prev is the memory that this one replaced, at the same level.
	Prev SHA `json:"prev,omitempty"`
	// Parents are the nodes, one level down, that it was made from.
	Parents []SHA `json:"parents"`
	// Entries are in order of worth, the best first.
	Entries []Entry `json:"entries"`
}

// Sum computes the memory's sha from its level, query id, question text, prev,
// parents and entries.
func (m Memory) Sum() SHA {
	return Digest("mem/memory/1", strconv.Itoa(int(m.Level)), m.Question.ID, m.Question.Text,
		string(m.Prev), string(DigestOf(m.Parents)), string(DigestOf(lists.Map(m.Entries, Entry.sum))))
}
