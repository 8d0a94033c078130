package extractive

import (
	"slices"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/memory"
)

// liveSessions is how many sessions can be under way at once without one losing its context.
const liveSessions = 16

// threads holds what a miner must recall of each session from one row to the
// next, since the rows of concurrent sessions interleave. The last used is last.
type threads[T any] []thread[T]

type thread[T any] struct {
	Session ledger.SessionID
	State   T
}

// of returns the state of the row's session. It is valid until the next call.
func (t *threads[T]) of(row *memory.Row) *T {
	id := ledger.SessionOf(row)
	if n := len(*t); n == 0 || (*t)[n-1].Session != id {
		current := thread[T]{Session: id}
		if i := slices.IndexFunc(*t, func(th thread[T]) bool { return th.Session == id }); i >= 0 {
			current = (*t)[i]
			*t = slices.Delete(*t, i, i+1)
		}
		*t = lastOf(append(*t, current), liveSessions)
	}
	return &(*t)[len(*t)-1].State
}
