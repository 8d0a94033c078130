package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

const (
	// openCalls is how many calls may wait for their results at once.
	openCalls = 24
	// longestCall is the length past which a command line is a script, and is not kept.
	longestCall = 3000
	// stillRunning ends each result but the last of a command that outlasts its call.
	stillRunning = "(still running)"
)

// calls pairs shell calls with their results, which may come in a later chunk or run.
type calls []call

type call struct {
	ID      string
	Session ledger.SessionID
	Line    string
	Row     memory.SHA
	At      place `json:",omitzero"`
}

// open records a call that is of interest.
func (c *calls) open(row *memory.Row, at place) {
	if len(row.Text) <= longestCall {
		at = place{strings.Clone(at.Root), strings.Clone(at.Folder)}
		*c = lastOf(append(*c, call{strings.Clone(row.CallID), ledger.SessionOf(row), strings.Clone(row.Text), cloneSHA(row.SHA), at}), openCalls)
	}
}

// close returns the call that the result answers. A command that is still running
// has no outcome yet, unless it is a server.
func (c *calls) close(result *memory.Row) (call, bool) {
	for i, open := range slices.Backward(*c) {
		if open.ID != result.CallID || open.Session != ledger.SessionOf(result) {
			continue
		}
		if strings.HasSuffix(result.Text, stillRunning) && !slices.ContainsFunc(shell.Parse(open.Line), shell.Command.IsServer) {
			break
		}
		*c = slices.Delete(*c, i, i+1)
		return open, true
	}
	return call{}, false
}

// work returns the commands of the call that build, check or run the project.
func (c call) work() []shell.Command { return c.At.work(c.Line) }

// support cites the call, dated by its result.
func (c call) support(result *memory.Row) support {
	s := supportOf(result)
	s.Rows[0] = c.Row
	return s
}

func isShellCall(row *memory.Row) bool {
	return row.Role == memory.RoleCall && row.Action == memory.ActionRun
}

// workCalls follows the calls that build, check or run the project.
type workCalls struct {
	Open calls
	// Roots holds the folder that each session began in.
	Roots threads[string] `json:",omitempty"`
}

// answered returns the call that the row is the result of. It must see each row, so as to see a session's first.
func (w *workCalls) answered(row *memory.Row) (call, bool) {
	root := w.Roots.of(row)
	if *root == "" {
		*root = strings.Clone(row.Dir)
	}
	if isShellCall(row) {
		if at := placeOf(row.Dir, *root); len(at.work(row.Text)) > 0 {
			w.Open.open(row, at)
		}
	}
	if row.Role != memory.RoleResult {
		return call{}, false
	}
	return w.Open.close(row)
}

// commits finds the commits that an agent makes.
type commits struct {
	Open calls `json:",omitempty"`
}

// resolve returns the row itself, unless it is the result of a git commit that
// worked. For that it returns a commit row that holds the message and cites the call.
func (c *commits) resolve(row *memory.Row) *memory.Row {
	if isShellCall(row) && commitMessage(row.Text, row.Dir) != "" {
		c.Open.open(row, place{})
	}
	if row.Role != memory.RoleResult {
		return row
	}
	call, ok := c.Open.close(row)
	if !ok || row.Failed {
		return row
	}
	return &memory.Row{SHA: call.Row, Role: memory.RoleCommit, Text: commitMessage(call.Line, row.Dir), Time: row.Time, Session: row.Session}
}

// commitMessage returns the message with which a command line commits to the project, or "".
func commitMessage(line, dir string) string {
	if !strings.Contains(line, " commit ") || strings.Contains(line, "git init") {
		return ""
	}
	for _, command := range shell.Parse(line) {
		if _, inside := within(command.Dir, dir); inside {
			if message := command.CommitMessage(); message != "" {
				return message
			}
		}
	}
	return ""
}

func code(s string) string { return "`" + s + "`" }
