package extractive

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

const (
	keptCommands = 300
	// shapesPerTask is how many ways of running one task are shown.
	shapesPerTask = 3
	// commandHalfLife is the age at which a command has half its worth.
	commandHalfLife = 45 * day
	// commandTrial is how long a command that was run in one session only is shown, once others have been repeated.
	commandTrial = 7 * day
	// expansionLife is how long what a task runner ran is believed, when later runs do not show it.
	expansionLife = 14 * day
	// longestExpansion is the most characters quoted of what a task runner ran.
	longestExpansion = 90

	// What a command keeps of its worth when it is of these kinds.
	commandUnfamiliar = 0.4 // it names no job such as test or build, or was not seen to run
	commandNarrow     = 0.4 // it picks out tests by name
	commandLeft       = 0.2 // its program is no longer run in its folder
	commandVariant    = 0.5 // a better way to run its task is shown already
)

// commands finds the commands that succeed, without their pipes and wrappers.
type commands struct {
	workCalls
	Moves moves `json:",omitempty"`
	// Shapes is in order of Shape.
	Shapes []*usage
	Now    time.Time `json:",omitzero"`
}

// usage is the record of the commands of one shape.
type usage struct {
	Shape, Task string
	// Folder is where it runs, if not at the root.
	Folder string `json:",omitempty"`
	// Line is the plainest command of the shape, and Runs what its runner said that it ran.
	Line string
	Runs string `json:",omitempty"`
	// Ran is when the runner last said so.
	Ran time.Time `json:",omitzero"`
	// Routine marks a job that every project has, Commonplace one that is done as in any other, and Narrow a run of some tests only.
	Routine, Commonplace, Narrow bool `json:",omitempty"`
	// Purpose is what it is for, if that is a usual check.
	Purpose string `json:",omitempty"`
	// Script marks one of the project's own, Whole such a script for all of a check, and Installs a command that adds packages.
	Script, Whole, Installs bool `json:",omitempty"`
	// Times counts the runs that worked.
	Times int `json:",omitempty"`
	// Aimed marks a Line that names files or folders, and OnSources one that names source files.
	Aimed, OnSources bool `json:",omitempty"`
	// File is the one file that Line names, if any, and Varies says that other runs named another.
	File   string `json:",omitempty"`
	Varies bool   `json:",omitempty"`
	// Hearsay marks a command that was only spoken of.
	Hearsay bool `json:",omitempty"`
	// Absent is when the command was last found not to exist.
	Absent time.Time `json:",omitzero"`
	support
}

func (c *commands) read(row *memory.Row) {
	if row.Role == memory.RoleUser || row.Role == memory.RolePlan || row.Closing {
		c.overhear(row)
	}
	call, ok := c.answered(row)
	if !ok {
		return
	}
	c.Now = latest(c.Now, row.Time)
	ran := call.work()
	for _, command := range ran {
		if !isPortable(command) {
			continue
		}
		if !command.Failed(row) {
			c.succeeded(command, call, row, len(ran) == 1)
		} else if i, found := c.find(shapeOf(command)); found && len(ran) == 1 && command.IsCalledAbsent(row.Text) {
			c.Shapes[i].Absent = latest(c.Shapes[i].Absent, row.Time)
		}
	}
}

func (c *commands) find(shape string) (int, bool) {
	return slices.BinarySearchFunc(c.Shapes, shape, func(u *usage, shape string) int { return cmp.Compare(u.Shape, shape) })
}

// shapeOf says which runs count as repeats of a command. One of no known job must
// be repeated word for word, or its arguments would be those of one day's errand.
func shapeOf(command shell.Command) string {
	switch {
	case !command.IsRoutine():
		return atRoot(command)
	case command.Dir != "":
		return command.Shape() + " in " + command.Dir
	}
	return command.Shape()
}

func newUsage(command shell.Command, evidence support) *usage {
	script, whole := command.Script()
	return &usage{
		Shape: strings.Clone(shapeOf(command)), Task: strings.Clone(command.Task()), Line: strings.Clone(atRoot(command.Unselected())),
		Routine: command.IsRoutine(), Commonplace: command.IsCommonplace(), Narrow: command.IsNarrow(), Aimed: len(command.Targets()) > 0,
		Folder: strings.Clone(command.Folder()), File: strings.Clone(fileOf(command)),
		Purpose: command.Purpose(), Script: script, Whole: whole, Installs: command.Installs(), OnSources: command.NamesSources(), support: evidence,
	}
}

// fileOf returns the one file that a command works on, or "". A script that it runs is not that.
func fileOf(command shell.Command) string {
	if targets := command.Targets(); len(targets) == 1 && isFile(targets[0]) && !strings.HasSuffix(command.Task(), path.Base(targets[0])) {
		return targets[0]
	}
	return ""
}

func isFile(word string) bool {
	return strings.Contains(word, "/") && len(path.Ext(word)) > 1 && !strings.Contains(word, "*")
}

func (c *commands) succeeded(command shell.Command, call call, result *memory.Row, alone bool) {
	now := newUsage(command, call.support(result))
	now.Times = 1
	if runs := command.Expansion(result.Text); alone && !now.Narrow && runs != "" && len(runs) <= longestExpansion && !strings.Contains(runs, now.Line) {
		now.Runs, now.Ran = strings.Clone(runs), result.Time
		now.Rows = append(now.Rows, cloneSHA(result.SHA))
	}
	c.Moves.note(now)
	c.record(now)
}

// overhear takes the routine commands that a message names in code spans. Some,
// such as a costly suite, are run by the user alone.
func (c *commands) overhear(row *memory.Row) {
	for i, span := range strings.Split(row.Text, "`") {
		if i%2 == 0 || strings.Count(span, " ") == 0 || strings.ContainsAny(span, "\n(<") {
			continue
		}
		for _, command := range (place{Root: row.Dir}).work(span) {
			if now := newUsage(command, supportOf(row)); now.Routine && !now.Aimed && now.Shape == now.Task && !strings.HasSuffix(now.Line, " run") {
				now.Hearsay = true
				c.record(now)
			}
		}
	}
}

func (c *commands) record(now *usage) {
	i, found := c.find(now.Shape)
	if !found {
		if c.Shapes = slices.Insert(c.Shapes, i, now); len(c.Shapes) > keptCommands {
			c.Shapes = withoutWeakest(c.Shapes, c.byWorth)
		}
		return
	}
	old := c.Shapes[i]
	old.Times += now.Times
	if now.Runs == old.Runs {
		old.Ran = latest(old.Ran, now.Ran)
	}
	old.Varies = old.Varies || old.File != "" && now.File != "" && old.File != now.File
	switch {
	case now.Hearsay && !old.Hearsay:
	case old.Hearsay && !now.Hearsay:
		c.Shapes[i] = now
	case len(now.Line) < len(old.Line), now.Line == old.Line && now.Runs != "" && now.Runs != old.Runs && !now.Last.Before(old.Last):
		old.Line, old.Runs, old.Ran, old.Aimed, old.OnSources, old.File, old.Folder = now.Line, now.Runs, now.Ran, now.Aimed, now.OnSources, now.File, now.Folder
		old.lead(now.support)
	default:
		now.Rows = now.Rows[:1]
		old.absorb(now.support)
	}
}

func (u *usage) program() string {
	program, _, _ := strings.Cut(u.Task, " ")
	return program
}

// runs returns what the runner ran, unless it has not said so of the later runs.
func (u *usage) runs() string {
	if u.Last.Sub(u.Ran) > expansionLife {
		return ""
	}
	return u.Runs
}

// isRunBy reports whether another command is the project's name for this one's tool, or for its purpose.
func (u *usage) isRunBy(other *usage) bool {
	if other.Whole && !u.Script && u.Purpose == other.Purpose && u.Folder == other.Folder && shell.Serves(other.program(), u.program()) {
		return true
	}
	ran := shell.Parse(other.runs())
	return u.runs() == "" && len(ran) == 1 && ran[0].Program() != other.program() && shell.Job(ran[0].Task()) == shell.Job(u.Task)
}

// doesJobOf reports whether the command only starts another's tool in another way.
func (u *usage) doesJobOf(other *usage) bool {
	a, b := shell.Job(u.Task), shell.Job(other.Task)
	spelledOut := u.Purpose != "" && u.Purpose == other.Purpose && (strings.HasPrefix(a, b+" ") || strings.HasPrefix(b, a+" "))
	return u.isRunBy(other) || u.Folder == other.Folder && (a == b || spelledOut)
}

// isIncidental reports whether an aimed command only tells which files were being worked on at the time.
func (u *usage) isIncidental(taskShown bool) bool {
	files := 0
	for word := range strings.FieldsSeq(u.Line) {
		files += btoi(isFile(word))
	}
	return files > 1 || taskShown && u.Shape == u.Task
}

func (c *commands) worth(u *usage) float64 {
	worth := u.repetition() * u.freshness(c.Now, commandHalfLife)
	if !u.Routine || u.Hearsay {
		worth *= commandUnfamiliar
	}
	if u.Narrow {
		worth *= commandNarrow
	}
	if c.Moves.left(u) {
		worth *= commandLeft
	}
	return worth
}

func (c *commands) byWorth(a, b *usage) int { return cmp.Compare(c.worth(b), c.worth(a)) }

// shownCommand is a command that is worth a line.
type shownCommand struct {
	*usage
	worth float64
	// minor marks a second way to run a task, a command of one session among those of many, or one that was left behind.
	minor bool
}

// shown returns the commands that are worth a line, the best first.
func (c *commands) shown() []shownCommand {
	var shown []shownCommand
	shapes, runners, repeated, narrow := map[string]int{}, map[string]bool{}, 0, false
	all := lists.Map(c.Shapes, func(u *usage) shownCommand { return shownCommand{usage: u, worth: c.worth(u)} })
	slices.SortStableFunc(all, bestFirst)
	for _, u := range all {
		others := shapes[u.Task]
		runner := u.program()
		switch {
		case u.Absent.After(u.Last), u.Hearsay && !u.Absent.IsZero(), others >= shapesPerTask:
			continue
		case slices.ContainsFunc(shown, func(better shownCommand) bool { return shell.Wraps(u.Line, better.Line) }):
			continue
		case u.Narrow && narrow: // one shows how it is done
			continue
		case u.Aimed && repeated >= shapesPerTask && u.isIncidental(others > 0):
			continue
		case u.Hearsay && (u.Sessions == 1 || others > 0 || !runners[runner]):
			continue
		case u.Sessions == 1 && (others > 0 || !u.Routine):
			continue
		case u.Sessions == 1 && repeated >= shapesPerTask && (u.Aimed && u.Times == 1 || c.Now.Sub(u.Last) > commandTrial):
			continue
		}
		shapes[u.Task]++
		runners[runner], narrow, repeated = true, narrow || u.Narrow, repeated+btoi(u.Sessions > 1)
		if others > 0 {
			u.worth *= commandVariant
		}
		u.minor = others > 0 || u.Sessions == 1 && repeated >= shapesPerTask || c.Moves.left(u.usage)
		shown = append(shown, u)
	}
	slices.SortStableFunc(shown, bestFirst)
	return shown
}

func bestFirst(a, b shownCommand) int { return cmp.Compare(b.worth, a.worth) }

// wording returns the command as it is shown.
func (u *usage) wording() string {
	line := code(u.Line)
	if u.Varies && u.File != "" {
		line = strings.Replace(line, " "+u.File, " …", 1)
	} else if runs := u.runs(); runs != "" {
		line += " runs " + code(runs)
	}
	if u.Hearsay {
		line += " (spoken of, not seen to run)"
	}
	return line
}
