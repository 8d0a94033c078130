package shell

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// ShowsAbsence reports whether an error line says that the command does not exist.
func ShowsAbsence(line string) bool {
	return text.ContainsAny(strings.ToLower(line), absenceMarks...)
}

// ShowsInterruption reports whether an error line says that the host or the user stopped the call.
func ShowsInterruption(line string) bool {
	return text.ContainsAny(strings.ToLower(line), interruptionMarks...)
}

// ShowsLack reports whether an error line says that something is missing or not running.
func ShowsLack(line string) bool {
	return ShowsAbsence(line) || text.ContainsAny(strings.ToLower(line), lackMarks...)
}

// ShowsUnknownProgram reports whether an error line is the shell's, for a program that it cannot find.
func ShowsUnknownProgram(line string) bool { return strings.Contains(line, "command not found") }

// ShowsUnknownWrapper reports whether that program is only a wrapper, which [Parse] leaves out.
func ShowsUnknownWrapper(line string) bool {
	return text.ContainsAny(line, "timeout: command not found", "not found: timeout")
}

// ShowsWrongPath reports whether an error line says that a path leads nowhere.
func ShowsWrongPath(line string) bool {
	return text.ContainsAny(strings.ToLower(line), "no such file or directory", "directory not found")
}

// ShowsFailedTest reports whether an error line names a test that failed.
func ShowsFailedTest(line string) bool { return strings.Contains(line, "FAIL") }

// ShowsFinding reports whether an error line is about the code, and not about how the command was run.
func ShowsFinding(line string) bool { return text.ContainsAny(line, "{", "could not compile") }

// IsAbsent reports whether an error line says that the command, or the task that it names, does not exist.
func (c Command) IsAbsent(cause string) bool {
	return ShowsAbsence(cause) || strings.Contains(cause, c.Program()+": not found")
}

// ShowsMissingFile reports whether the command only looked for a file, and the error line says that there is none.
func (c Command) ShowsMissingFile(cause string) bool {
	return c.LooksAround() && text.ContainsAny(strings.ToLower(cause), "no such file", "no matches found", "cannot access", "cannot find path")
}

// IsCalledAbsent is like [Command.IsAbsent] for a whole output, whose error must name the command.
func (c Command) IsCalledAbsent(output string) bool {
	line := ErrorLine(output)
	if _, module, ok := strings.Cut(line, ": No module named "); ok { // Python's word for it, after -m
		return slices.Contains(c.Args, module)
	}
	return ShowsAbsence(line) && text.ContainsAny(line, strings.Fields(c.Task())...)
}
