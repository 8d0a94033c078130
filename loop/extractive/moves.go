package extractive

import (
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/ledger"
)

const (
	// movedSessions is how many sessions must run a program only in subfolders for its commands at the root to be doubted.
	movedSessions = 3
	keptMoves     = 32
)

// moves holds the runs of programs in subfolders, the latest last, with one for each session and
// program. A run at the root clears those before it.
type moves []move

type move struct {
	Program string
	Session ledger.SessionID
	Time    time.Time `json:",omitzero"`
}

// note records one run.
func (m *moves) note(run *usage) {
	now := move{run.program(), run.Recent[0], run.Last}
	*m = slices.DeleteFunc(*m, func(old move) bool {
		return old.Program == now.Program && !old.Time.After(now.Time) && (run.Folder == "" || old.Session == now.Session)
	})
	if run.Folder != "" {
		*m = lastOf(append(*m, now), keptMoves)
	}
}

// left reports whether a command is one for the root, and its program has since been run only elsewhere.
func (m moves) left(u *usage) bool {
	if u.Folder != "" {
		return false
	}
	since, program := 0, u.program()
	for _, moved := range m {
		since += btoi(moved.Program == program && moved.Time.After(u.Last))
	}
	return since >= movedSessions
}
