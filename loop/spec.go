package loop

import (
	"slices"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
)

// Spec describes a run.
type Spec struct {
	// Level is stamped on the nodes.
	Level    memory.Level
	Question memory.Question
	// ExitGate lets the client end the run before the inputs do.
	ExitGate bool
	// Start is a node that an earlier run made, or the zero memory.
	Start memory.Memory
	// Budget is the number of characters that the memory may hold. Zero is no limit.
	Budget  int
	Parents ParentRule
	// Exclude, if set, names entries that are kept out of what the run starts
	// from, takes in and gives out.
	Exclude func(memory.Entry) bool
}

// ParentRule says which nodes become the parents of a memory.
type ParentRule int

// The parent rules.
const (
	Cited    ParentRule = iota // the rows that its entries cite
	Consumed                   // every node that the run has consumed so far
)

// admit returns the entries that are neither blank nor excluded.
func (s Spec) admit(entries []memory.Entry) []memory.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e memory.Entry) bool {
		return e.Text == "" || s.Exclude != nil && s.Exclude(e)
	})
}

func (s Spec) admitInput(input Input) Input {
	input.Memories = slices.Clone(input.Memories)
	for i, m := range input.Memories {
		input.Memories[i].Entries = s.admit(m.Entries)
	}
	return input
}

// fit drops entries from the end until the rest are within the budget. An entry
// that could never fit is dropped alone, so that it takes no others with it.
func (s Spec) fit(entries []memory.Entry) []memory.Entry {
	if s.Budget == 0 {
		return entries
	}
	kept := make([]memory.Entry, 0, len(entries))
	room := s.Budget
	for _, entry := range entries {
		size := utf8.RuneCountInString(entry.Text)
		if size > s.Budget {
			continue
		}
		if room -= size; room < 0 {
			break
		}
		kept = append(kept, entry)
	}
	return kept
}

// succeed returns the memory that follows current, which is current itself
// unless the entries or the parents differ.
func (s Spec) succeed(current memory.Memory, entries []memory.Entry, consumed []memory.SHA) (next memory.Memory, changed bool) {
	parents := consumed
	if s.Parents == Cited {
		parents = nil
		for _, entry := range entries {
			parents = append(parents, entry.Evidence...)
		}
	}
	parents = lists.Distinct(parents, func(sha memory.SHA) memory.SHA { return sha })

	if slices.Equal(parents, current.Parents) && same(entries, current.Entries) {
		return current, false
	}
	return s.node(current.SHA, entries, parents), true
}

// same reports whether two lists of entries have one hash. Their texts mostly tell, which is cheaper.
func same(a, b []memory.Entry) bool {
	return slices.EqualFunc(a, b, func(x, y memory.Entry) bool { return x.Text == y.Text }) &&
		memory.Memory{Entries: a}.Sum() == memory.Memory{Entries: b}.Sum()
}

func (s Spec) node(prev memory.SHA, entries []memory.Entry, parents []memory.SHA) memory.Memory {
	m := memory.Memory{Level: s.Level, Question: s.Question, Prev: prev, Parents: parents, Entries: entries}
	m.SHA = m.Sum()
	return m
}
