package shell

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// Cause returns the line of an output that says why a command failed, or "" if
// none does in words that would mean the same another day. "3 tests failed" does
// not, and nor does a compiler's or a linter's finding, which is about one place in the code.
func Cause(output string) string {
	var causes []string
	words := slices.Concat(absenceMarks, lackMarks, causeWords)
	for line := range strings.Lines(output) {
		lower := strings.ToLower(strings.TrimSpace(line))
		switch {
		case strings.HasPrefix(lower, "--> "): // Rust gives a finding's place on the next line.
			return ""
		case text.ContainsAny(lower, words...) && !isVerdict(lower) && !isSource(lower) && len(strings.Fields(Signature(line))) > 2:
			causes = append(causes, line)
		}
	}
	return ErrorLine(strings.Join(causes, ""))
}

// causeWords say why something failed. "Error" and "failed" alone say only that it did.
var causeWords = []string{
	"cannot", "can't", "could not", "couldn't", "unable to", "failed to ", "denied", "not permitted", "not allowed", "blocked",
	"unknown", "unrecognized", "unsupported", "invalid", "incompatible", "mismatch", "requires", "required", "must ", "need to ",
	"timed out", "timeout of", "already ", "no matches", "did not match", "has no ", "there is no ", "expired", "unauthorized", "forbidden",
	"err_", "enoent", "eacces", "eaddrinuse", "econn", "enotfound",
}

// isVerdict reports whether a line, in lower case, sums up a run, gives a test's or
// a step's result, or passes on the failure of another program.
func isVerdict(line string) bool {
	return ShowsInterruption(line) ||
		text.HasAnyPrefix(line, "fail ", "fail\t", "failed tests/", "--- ", "=== ", "[fail", "✗", "✕", "×", "❌", "hint:", "warn", "ok ", "pass") ||
		text.ContainsAny(line, "(fail)", "(pass)", "... ok", "\tfail\t", "assert", "expected:", "failed to push some refs", "failed to write commit",
			"failed to compile", "could not compile", "could not apply", "first_fail", "exited with")
}

// isSource reports whether a line quotes a program or starts with a place in one.
func isSource(line string) bool {
	gutter := strings.TrimLeft(line, "0123456789:> ")
	return hasPosition(line) || gutter != line && text.HasAnyPrefix(gutter, "|", "│", "error ") ||
		text.HasAnyPrefix(line, "|", "at ", "raise ", "throw ", "file \"", "//", "+", "- ", "error[e") ||
		strings.TrimRight(line, ";,{") != line
}

// Signature returns an error line without what differs from one run to the next:
// colours, times, hashes, process ids, places in files, and the folders of
// absolute paths. Ports and error codes stay.
func Signature(line string) string { return text.Line(accidents().ReplaceAllString(line, " ")) }

var accidents = text.Pattern(strings.Join([]string{
	`\x1b?\[[\d;]*m`, // a colour
	`\d{4}[-/]\d\d[-/]\d\d[T ]?[\d:.Z+-]*|\b\d+:\d+:[\d.]+|\b[\d.]+m?s\b`, // a date, a time or a duration
	`\b[0-9a-f]{7,}\b|\b(line|column|char|pid|PID) \d+`,
	`\.[a-z]{1,4}:\d+:\d+`,                               // a place in a file
	`^\s*(\(eval\)|[\w/]*\b(ba|z)?sh):( ?(line )?\d+:)?`, // the shell that reports it
	`(^|[\s'"(]|://)/([^\s/'":]+/)+`,                     // the folders of an absolute path
}, "|"))

// Culprit returns the command of a line that an error line most likely came from:
// the one that it names, or else the last that is more than a look around.
func Culprit(commands []Command, cause string) (Command, bool) {
	words := Words(cause)
	for _, suspect := range []func(Command) bool{
		func(c Command) bool { return slices.Contains(words, c.Program()) && c.Program() != "git" },
		func(c Command) bool {
			return slices.ContainsFunc(c.Args[1:], func(arg string) bool { return len(arg) > 4 && slices.Contains(words, Unquote(arg)) })
		},
		func(c Command) bool { return !c.LooksAround() },
		func(c Command) bool { return c.Program() != "echo" },
	} {
		for _, c := range slices.Backward(commands) {
			if suspect(c) {
				return c, true
			}
		}
	}
	return Command{}, false
}

// Overrides reports whether a command line switches a check off, or forces its way past one.
func Overrides(line string) bool {
	return text.ContainsAny(line+" ", "--no-verify", "--force ", "push -f ", "--no-gpg-sign", "gpgsign=false", "HUSKY=0", "SKIP=", "--insecure", "sudo ")
}

// Changes reports whether the command may have changed anything, as opposed to only looking.
func (c Command) Changes() bool {
	return !c.LooksAround() && !slices.ContainsFunc(c.Args[1:min(len(c.Args), 3)], isInquiry) || isChanging(c.Program())
}

// isChanging: the utilities that change files or processes.
var isChanging = text.Set(`rm mv cp ln mkdir chmod touch kill pkill killall`)

// IsFiltered reports whether a command line shows only chosen lines of its output, so that no error in them proves nothing.
func IsFiltered(line string) bool {
	return text.ContainsAny(line, "| grep", "|grep", "| rg ", "| wc", "|| true", "|| echo")
}

// Words returns the words of an error line, without the quotes around names.
func Words(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" :'\"`", r) })
}

// IsAboutTool reports whether an argument asks about a tool or installs it, and so does not run it.
var IsAboutTool = text.Set(`--help --version info list view search install add`)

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
