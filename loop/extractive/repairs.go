package extractive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

const (
	keptRepairs = 40
	// firmRepairs is how many of them the project's memory is offered.
	firmRepairs = 3
	// repairReach is how many commands later a success can still be the fix of a failure.
	repairReach = 3
	// longestError is the most characters quoted of an error.
	longestError = 100
	// longestRepair is the length past which a repair is about one day's long command.
	longestRepair = 240
)

// repairs finds an error followed by a near-identical command that works.
type repairs struct {
	workCalls
	// Failures holds each session's last failure, until it is fixed or left behind.
	Failures threads[failure]
	// Found has the repairs, the latest last.
	Found []*repair `json:",omitempty"`
}

type repair struct {
	Text, Error string
	// Vague marks an error that names no cause, such as "1 error", or a command that served on one machine only.
	Vague bool `json:",omitempty"`
	// Lack says that something was missing, and will be for the next session too.
	Lack bool `json:",omitempty"`
	support
}

// isTelling reports whether every session should know of the repair. One that
// a single session needed was most likely for a slip, unless something was missing.
func (r *repair) isTelling() bool {
	return !r.Vague && len(r.Text) <= longestRepair && (r.Sessions > 1 || r.Lack)
}

func byRepetition(a, b *repair) int {
	return cmp.Or(cmp.Compare(b.Sessions, a.Sessions), b.Last.Compare(a.Last))
}

func (r *repairs) read(row *memory.Row) {
	found := r.completedBy(row)
	if found == nil {
		return
	}
	if i := slices.IndexFunc(r.Found, func(old *repair) bool { return old.Error == found.Error }); i >= 0 {
		r.Found[i].absorb(found.support)
	} else if r.Found = append(r.Found, found); len(r.Found) > keptRepairs {
		r.Found = withoutWeakest(r.Found, byRepetition)
	}
}

// entries returns the repairs, those that were needed most often first.
func (r *repairs) entries() (firm, tentative []memory.Entry) {
	for _, found := range slices.SortedStableFunc(slices.Values(r.Found), byRepetition) {
		if len(firm) < firmRepairs && found.isTelling() && (found.Sessions > 1 || len(firm) == 0 || len(r.Found) < firmRepairs) {
			firm = append(firm, found.entry(found.Text))
		} else {
			tentative = append(tentative, found.entry(found.Text))
		}
	}
	return firm, tentative
}

type failure struct {
	Command shell.Command `json:",omitzero"`
	Error   string        `json:",omitempty"`
	Vague   bool          `json:",omitempty"`
	// Rows are the call and its result.
	Rows []memory.SHA `json:",omitempty"`
	// Since lists the commands that have worked since.
	Since []string `json:",omitempty"`
}

// completedBy returns the repair that the row completes, or nil.
func (r *repairs) completedBy(row *memory.Row) *repair {
	if row.Role == memory.RoleCall && row.Action == memory.ActionEdit {
		*r.Failures.of(row) = failure{} // what works now may owe it to the edit
	}
	call, ok := r.answered(row)
	if !ok {
		return nil
	}
	ran := call.work()
	if len(ran) == 0 {
		return nil
	}
	last, command := r.Failures.of(row), ran[len(ran)-1]
	if command.Failed(row) {
		cause := shell.Cause(row.Text)
		if line := cmp.Or(cause, shell.ErrorLine(row.Text)); len(ran) == 1 && line != "" && !shell.ShowsInterruption(line) {
			*last = failure{Command: command, Error: shorten(line, longestError), Vague: cause == "" || !isPortable(command) || shell.NamesScratch(line), Rows: []memory.SHA{call.Row, cloneSHA(row.SHA)}}
		}
		return nil
	}
	if last.Error == "" {
		return nil
	}
	was := *last
	for _, step := range ran[:len(ran)-1] {
		was.Since = append(was.Since, atRoot(step))
	}
	fix := was.fixedBy(command)
	if fix == "" {
		if last.Since = append(was.Since, atRoot(command)); len(last.Since) > repairReach || atRoot(command) == atRoot(was.Command) {
			*last = failure{}
		}
		return nil
	}
	*last = failure{}
	c := &repair{Text: code(atRoot(was.Command.Unselected())) + " failed (" + was.Error + "); " + fix, Error: was.Error, Vague: was.Vague, support: call.support(row)}
	c.Rows, c.Lack = append(c.Rows, was.Rows...), shell.ShowsLack(was.Error) && was.recurs(command)
	return c
}

// fixedBy says how the command, which worked, mends the failure, or "" if it does not.
func (f failure) fixedBy(command shell.Command) string {
	before, after := f.Command, command
	if atRoot(before) == atRoot(after) {
		// The same command works after one that supplies what the error named.
		if len(f.Since) == 1 && shell.ShowsLack(f.Error) && !shell.ShowsFailedTest(f.Error) { // a test's name may have any word
			return "it worked after " + code(f.Since[0])
		}
		return ""
	}
	if shell.ShowsWrongPath(f.Error) && before.Program() == after.Program() || host.InWorktree(before.Dir) {
		return "" // the agent had only lost its way among the folders
	}
	if shell.ShowsUnknownProgram(f.Error) && before.Args[0] == after.Args[0] && slices.Equal(before.Env, after.Env) &&
		slices.Contains(shell.Words(f.Error), before.Program()) || shell.ShowsUnknownWrapper(f.Error) {
		return "" // what made the program or its wrapper known is not in the command
	}
	if len(after.Targets()) > len(before.Targets()) || isCutShort(after.Args, before.Args) || shell.ShowsFinding(f.Error) {
		return "" // it ran less, or the failure was a finding
	}
	if !isNear(before.Args, after.Args) || after.Supplies() && !before.Supplies() ||
		after.IsNarrow() != before.IsNarrow() { // it only runs other tests
		return ""
	}
	if !shell.ShowsAbsence(f.Error) && isOtherJob(before, after) || !shell.ShowsLack(f.Error) && !isAdjusted(before, after) {
		return ""
	}
	return code(atRoot(after.Unselected())) + " worked"
}

// recurs reports whether the next session would meet the same failure. That is so if the command worked
// behind a launcher or from another folder, and not if its name was a wrong guess or an install has mended it.
func (f failure) recurs(after shell.Command) bool {
	before := f.Command
	if atRoot(before) == atRoot(after) {
		return !slices.ContainsFunc(shell.Parse(f.Since[0]), shell.Command.Installs)
	}
	return slices.Equal(before.Args, lastOf(after.Args, len(before.Args))) || shell.ShowsUnknownProgram(f.Error) && before.Dir == after.Dir
}

// isAdjusted reports whether two commands go about the same job in different ways.
func isAdjusted(before, after shell.Command) bool {
	unchanged := before.Shape() == after.Shape() && before.Dir == after.Dir
	return !unchanged && slices.Equal(before.Targets(), after.Targets())
}

// isCutShort reports whether a command is another without its last words, and they are not flags.
func isCutShort(short, long []string) bool {
	return len(short) < len(long) && slices.Equal(short, long[:len(short)]) && !strings.HasPrefix(long[len(short)], "-")
}

func isOtherJob(before, after shell.Command) bool {
	return before.Program() == after.Program() && before.Task() != after.Task() && len(before.Targets()) == 0
}

// isNear reports whether at least half of the shorter command's words are in the longer.
func isNear(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0
	for _, word := range a {
		shared += btoi(slices.Contains(b, word))
	}
	return 2*shared >= len(a)
}
