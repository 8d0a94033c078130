package extractive

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/loop/extractive/internal/shell"
	"github.com/mem-engine/mem/memory"
)

const (
	keptCommands = 300
	// shapesPerTask is how many ways of running one task are shown.
	shapesPerTask = 3
	// commandHalfLife is the age at which a command has half its worth.
	commandHalfLife = 45 * day
	// commandTrial is how long a command that was run in one session only is shown.
	commandTrial = 7 * day
	// longestExpansion is the most characters quoted of what a task runner ran.
	longestExpansion = 90

	// What a command keeps of its worth when it is of these kinds.
	commandUnfamiliar = 0.4 // it names no job such as test or build
	commandNarrow     = 0.4 // it picks out tests by name
	commandVariant    = 0.5 // a better way to run its task is shown already
)

// commands finds the commands that succeed, without their pipes and wrappers.
type commands struct {
	Open calls
	// Shapes is in order of Shape.
	Shapes []*usage
	Now    time.Time `json:",omitzero"`
}

// usage is the record of the commands of one shape.
type usage struct {
	Shape, Task string
	// Line is the plainest command of the shape, and Runs what its runner said that it ran.
	Line string
	Runs string `json:",omitempty"`
	// Routine marks a job that every project has, and Narrow a run of some tests only.
	Routine, Narrow bool `json:",omitempty"`
	// Absent is when the command was last found not to exist.
	Absent time.Time `json:",omitzero"`
	support
}

func (c *commands) read(row *memory.Row) {
	if isShellCall(row) && len(work(row.Text, row.Dir)) > 0 {
		c.Open.open(row)
	}
	if row.Role != memory.RoleResult {
		return
	}
	call, ok := c.Open.close(row)
	if !ok {
		return
	}
	c.Now = latest(c.Now, row.Time)
	ran := work(call.Line, row.Dir)
	for _, command := range ran {
		if !failed(command, row) {
			c.succeeded(command, call, row, len(ran) == 1)
		} else if i, found := c.find(command.Shape()); found && len(ran) == 1 && isAbsent(command, row) {
			c.Shapes[i].Absent = latest(c.Shapes[i].Absent, row.Time)
		}
	}
}

// failed reports whether the command failed, judging by the output where a pipe hides the status.
func failed(command shell.Command, result *memory.Row) bool {
	return result.Failed || command.Masked && shell.ShowsFailure(result.Text)
}

func isAbsent(command shell.Command, result *memory.Row) bool {
	line := shell.ErrorLine(result.Text)
	return shell.ShowsAbsence(line) && slices.ContainsFunc(strings.Fields(command.Task()), func(word string) bool {
		return strings.Contains(line, word)
	})
}

func (c *commands) find(shape string) (int, bool) {
	return slices.BinarySearchFunc(c.Shapes, shape, func(u *usage, shape string) int { return cmp.Compare(u.Shape, shape) })
}

func (c *commands) succeeded(command shell.Command, call call, result *memory.Row, alone bool) {
	now := &usage{Shape: command.Shape(), Task: command.Task(), Line: typed(command),
		Routine: command.IsRoutine(), Narrow: command.IsNarrow(), support: call.support(result)}
	if runs := shell.Expansion(result.Text); alone && runs != "" && len(runs) <= longestExpansion && !strings.Contains(runs, now.Line) {
		now.Runs = strings.Clone(runs)
		now.Rows = append(now.Rows, cloneSHA(result.SHA))
	}

	i, found := c.find(now.Shape)
	if !found {
		c.Shapes = slices.Insert(c.Shapes, i, now)
		if len(c.Shapes) > keptCommands {
			c.Shapes = withoutWeakest(c.Shapes, c.byWorth)
		}
		return
	}
	old := c.Shapes[i]
	redefined := now.Line == old.Line && now.Runs != "" && now.Runs != old.Runs && !now.Last.Before(old.Last)
	if len(now.Line) < len(old.Line) || redefined {
		old.Line, old.Runs = now.Line, now.Runs
		old.lead(now.support)
	} else {
		old.absorb(call.support(result))
	}
}

func (c *commands) worth(u *usage) float64 {
	worth := u.repetition() * u.freshness(c.Now, commandHalfLife)
	if !u.Routine {
		worth *= commandUnfamiliar
	}
	if u.Narrow {
		worth *= commandNarrow
	}
	return worth
}

func (c *commands) byWorth(a, b *usage) int { return cmp.Compare(c.worth(b), c.worth(a)) }

func (c *commands) entries(room int) []memory.Entry {
	type candidate struct {
		*usage
		worth float64
	}
	var shown []candidate
	shapes, repeated := map[string]int{}, 0
	for _, u := range slices.SortedStableFunc(slices.Values(c.Shapes), c.byWorth) {
		others := shapes[u.Task]
		// One session is enough only for the first way to do a familiar job, and not for long once others have been repeated.
		doubtful := u.Sessions == 1 && (others > 0 || !u.Routine || repeated >= shapesPerTask && c.Now.Sub(u.Last) > commandTrial)
		repeated += btoi(u.Sessions > 1)
		if doubtful || others >= shapesPerTask || u.Absent.After(u.Last) {
			continue
		}
		shapes[u.Task]++
		worth := c.worth(u)
		if others > 0 {
			worth *= commandVariant
		}
		shown = append(shown, candidate{u, worth})
	}
	slices.SortStableFunc(shown, func(a, b candidate) int { return cmp.Compare(b.worth, a.worth) })

	entries := make([]memory.Entry, len(shown))
	for i, u := range shown {
		line := code(u.Line)
		if u.Runs != "" {
			line += " runs " + code(u.Runs)
		}
		entries[i] = u.entry(line)
	}
	return fill(entries, room)
}
