package levels

import (
	"slices"

	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// reach is how many rows away the other side of an exchange is looked for.
const reach = 60

// neighbours returns up to two rows of the same conversation on each side of a
// row, in order: the adjacent one, and beyond it the nearest that a person wrote
// or was meant to read, since tool calls part a request from its answer.
func (p *Project) neighbours(row store.RowInfo) (before, after []store.RowInfo, err error) {
	near, err := p.Store.Standing(p.Store.RowsBetween(row.N-reach-1, row.N+reach))
	for _, r := range near {
		switch {
		case r.Session != row.Session || r.Source != row.Source || r.Subagent != row.Subagent:
		case r.N < row.N:
			before = append(before, r)
		case r.N > row.N:
			after = append(after, r)
		}
	}
	slices.Reverse(before)
	before = nearestTwo(before)
	slices.Reverse(before)
	return before, nearestTwo(after), err
}

// nearestTwo chooses from the rows on one side, which are ordered nearest first.
func nearestTwo(rows []store.RowInfo) []store.RowInfo {
	if len(rows) <= 2 {
		return rows
	}
	at := slices.IndexFunc(rows, func(r store.RowInfo) bool {
		return r.Closing || r.Role == memory.RoleUser || r.Role == memory.RolePlan
	})
	return []store.RowInfo{rows[0], rows[max(at, 1)]}
}
