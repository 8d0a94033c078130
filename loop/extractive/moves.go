package extractive

import (
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
)

const (
	// movedSessions is how many sessions must run a program only in subfolders for its commands at the root to be doubted.
	movedSessions = 3
	// switchedSessions is how many must check a folder only through another package manager for the same.
	switchedSessions = 2
	keptMoves        = 64
)

// moves holds where programs were run, the latest last. A session's like runs count once.
type moves []move

type move struct {
	Program string
	Folder  string `json:",omitempty"`
	// Checks says that it built or checked the project, and did not only run a script or add a tool.
	Checks  bool `json:",omitempty"`
	Session ledger.SessionID
	Time    time.Time `json:",omitzero"`
}

// note records one run.
func (m *moves) note(run *usage) {
	now := move{run.program(), run.Folder, run.Purpose != "" && !run.Installs, run.Recent[0], run.Last}
	*m = slices.DeleteFunc(*m, func(old move) bool {
		return old.Program == now.Program && old.Folder == now.Folder && old.Session == now.Session && old.Checks == now.Checks && !old.Time.After(now.Time)
	})
	*m = lastOf(append(*m, now), keptMoves)
}

// left reports whether the project has moved on since a command's program was last run in
// its folder: to another package manager, or from the root to subfolders.
func (m moves) left(u *usage) bool {
	program, last := u.program(), u.Last
	for _, run := range m {
		if run.Program == program && run.Folder == u.Folder {
			last = latest(last, run.Time)
		}
	}
	var moved, switched []ledger.SessionID
	for _, run := range m {
		switch {
		case !run.Time.After(last):
		case run.Program == program && u.Folder == "":
			moved = append(moved, run.Session)
		case run.Checks && run.Folder == u.Folder && shell.AreRivals(run.Program, program):
			switched = append(switched, run.Session)
		}
	}
	return len(lists.Sorted(moved)) >= movedSessions || len(lists.Sorted(switched)) >= switchedSessions
}
