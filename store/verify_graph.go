package store

import (
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// node is what the graph checks need of a row or a memory.
type node struct {
	sha     memory.SHA
	at      position
	level   memory.Level
	queryID string
	parents []memory.SHA
	prev    memory.SHA
	// entries counts a memory's entries, and evidence lists all that they cite.
	entries  int
	evidence []memory.SHA
	erased   bool

	visit visit
	// grounded is set, by the walk, on a node that descends from a row.
	grounded bool
}

type visit int

const (
	unvisited visit = iota
	visiting
	visited
)

// edges returns the nodes that n descends from directly.
func (n *node) edges() []memory.SHA {
	if n.prev == "" {
		return n.parents
	}
	return append(slices.Clip(n.parents), n.prev)
}

// addNode puts a record's node in the graph, and checks its sha if its line is whole.
func (v *verifier) addNode(record log.Record, at position, whole bool) {
	whole = whole && !record.Erased
	switch row, m := record.Row, record.Memory; {
	case row != nil:
		if whole && row.Sum() != row.SHA {
			v.fault(contentAddress, at, "row %s does not match its content", row.SHA.Short())
		}
		v.nodes[row.SHA] = anyRow
		v.report.Rows++
	case m != nil:
		if whole && m.Sum() != m.SHA {
			v.fault(contentAddress, at, "memory %s does not match its content", m.SHA.Short())
		}
		n := &node{sha: m.SHA, at: at, level: m.Level, queryID: m.Question.ID, parents: m.Parents, prev: m.Prev, entries: len(m.Entries)}
		for _, entry := range m.Entries {
			n.evidence = append(n.evidence, entry.Evidence...)
		}
		// A memory that was erased can be made again, and then stands.
		if n.erased = record.Erased; !n.erased || v.nodes[m.SHA] == nil {
			v.nodes[m.SHA] = n
		}
		v.memories = append(v.memories, n)
		v.report.Memories++
	}
}

// anyRow stands for every row: to the graph they are all alike.
var anyRow = &node{level: memory.L0, visit: visited, grounded: true}

func (v *verifier) checkGraph() {
	for _, n := range v.memories {
		whole := v.checkEdges(n)
		v.walk(n)
		v.checkDescent(n)
		if !whole {
			continue // what it descends from is unknown
		}
		if n.entries > 0 && !n.grounded {
			v.fault(acyclicAndGrounded, n.at, "memory %s has entries, but descends from no row", n.sha.Short())
		}
		for _, sha := range v.strayEvidence(n) {
			v.fault(evidenceDescent, n.at, "an entry cites %s, which is not a row that memory %s descends from", sha.Short(), n.sha.Short())
		}
	}
}

// checkEdges checks a memory's level against its neighbours', and reports whether they all exist.
func (v *verifier) checkEdges(n *node) (whole bool) {
	switch {
	case n.level != memory.L1 && n.level != memory.L2:
		v.fault(levelConsistency, n.at, "node %s is of level %d, but is not a row without parents", n.sha.Short(), n.level)
	case n.level == memory.L1 && n.queryID == "":
		v.fault(levelConsistency, n.at, "memory %s is of level 1, but has no query id", n.sha.Short())
	case n.level == memory.L2 && n.queryID != "":
		v.fault(levelConsistency, n.at, "memory %s is of level 2, but has a query id", n.sha.Short())
	}
	whole = true
	for i, sha := range n.edges() {
		edge, want := "parent", n.level-1
		if i == len(n.parents) {
			edge, want = "prev", n.level
		}
		if other := v.nodes[sha]; other == nil {
			whole = false
			v.fault(parentsExist, n.at, "%s %s of memory %s is in no log", edge, sha.Short(), n.sha.Short())
		} else if other.level != want {
			v.fault(levelConsistency, n.at, "%s %s of level %d memory %s is of level %d", edge, sha.Short(), n.level, n.sha.Short(), other.level)
		}
	}
	return whole
}

// walk looks for cycles below n, and finds out whether it is grounded.
func (v *verifier) walk(n *node) {
	if n.visit == visiting {
		v.fault(acyclicAndGrounded, n.at, "memory %s descends from itself", n.sha.Short())
	}
	if n.visit != unvisited {
		return
	}
	n.visit = visiting
	for _, sha := range n.edges() {
		other := v.nodes[sha]
		if other != nil {
			v.walk(other)
		}
		// A missing node is reported as that, and given the benefit of the doubt here.
		n.grounded = n.grounded || other == nil || other.grounded
	}
	n.visit = visited
}

// strayEvidence returns what n's entries cite that is not a row below it. The
// search goes breadth first and stops early, since evidence is nearly always close.
func (v *verifier) strayEvidence(n *node) []memory.SHA {
	sought := lists.Set(n.evidence)
	seen := map[*node]bool{n: true}
	for queue := []*node{n}; len(queue) > 0 && len(sought) > 0; queue = queue[1:] {
		for _, sha := range queue[0].edges() {
			switch other := v.nodes[sha]; {
			case other == nil || other == anyRow:
				delete(sought, sha)
			case !seen[other]:
				seen[other], queue = true, append(queue, other)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(n.evidence), func(sha memory.SHA) bool {
		stray := sought[sha]
		delete(sought, sha)
		return !stray
	})
}
