package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// ErrorLine returns the line of an output that best says what went wrong, else its last.
func ErrorLine(output string) string {
	words := slices.Concat(absenceMarks, errorWords)
	best, last := "", ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		echo := strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "> ")
		if len(line) < 10 || len(line) > 300 || echo || strings.HasPrefix(line, "✔") || strings.HasPrefix(line, "✓") {
			continue
		}
		lower := strings.ToLower(line)
		if !strings.Contains(lower, "exit") {
			last = line
		}
		if hasPosition(line) {
			lower += " fatal" // a compiler's or a linter's finding, whatever its words
		}
		if rank := slices.IndexFunc(words, func(word string) bool { return strings.Contains(lower, word) }); rank >= 0 {
			best, words = line, words[:rank]
		}
	}
	return text.Line(cmp.Or(best, last))
}

// ErrorLines returns up to n lines of an output that say what went wrong, the most telling first.
func ErrorLines(output string, n int) []string {
	var lines []string
	rest := strings.Split(output, "\n")
	for len(lines) < n {
		line := ErrorLine(strings.Join(rest, "\n"))
		if line == "" || len(lines) > 0 && !hasPosition(line) && !text.ContainsAny(strings.ToLower(line), errorWords...) {
			break
		}
		lines = append(lines, line)
		rest = slices.DeleteFunc(rest, func(other string) bool { return text.Line(other) == line })
	}
	return lines
}

// hasPosition reports whether a line starts with a file's name and a place in it.
func hasPosition(line string) bool {
	place, _, ok := strings.Cut(line, ": ")
	file := strings.TrimRight(place, "0123456789:,()")
	return ok && file != place && strings.Contains(file, ".") && !strings.Contains(file, " ")
}

// hasColumn reports whether that place is a line and a column, as in "file:3:14: ".
func hasColumn(line string) bool {
	place, _, _ := strings.Cut(line, ": ")
	return hasPosition(line) && strings.Count(place[len(strings.TrimRight(place, "0123456789:")):], ":") == 2
}

// IsErrorLine recognises how compilers, test runners and shells report a fault.
// Source code that merely handles errors should not pass. It chooses the lines that a row
// keeps, so a change to it changes rows.
func IsErrorLine(line string) bool {
	if text.ContainsAny(line, "FAIL", "ERR", "Traceback", "✗", "✕") {
		return true
	}
	return strings.IndexByte(line, ':') >= 0 && (hasColumn(line) || text.ContainsAny(line, "rror:", "error[", "error TS",
		"panic:", "fatal:", "Exception:", "failed:", "command not found", "No such file", "ermission denied"))
}

// HasErrorLine reports whether any line of an output is such a line.
func HasErrorLine(output string) bool {
	for line := range strings.Lines(output) {
		if IsErrorLine(line) {
			return true
		}
	}
	return false
}

// Failed reports whether the command failed, judging by its output where a pipe hides the status.
func (c Command) Failed(result *memory.Row) bool {
	first, _, _ := strings.Cut(text.Cut(result.Text, 200), "\n")
	return result.Failed || c.Masked && (text.ContainsAny(result.Text, failureMarks...) || ShowsAbsence(first)) || countsFailures(result.Text) ||
		text.HasAnyPrefix(result.Text, "No projects matched the filters", "None of the selected packages has a") // pnpm ran nothing, and exits with 0
}

// countsFailures reports whether an output ends with a tally such as "1 errors" or "3 failed",
// which is believed whatever the exit status says.
func countsFailures(output string) bool {
	const tail = 300
	words := strings.Fields(output[max(0, len(output)-tail):])
	for i := 1; i < len(words); i++ {
		switch strings.TrimRight(words[i], ".,;:)") {
		case "error", "errors", "failed", "failure", "failures", "failing", "fail":
			if n, err := strconv.Atoi(strings.TrimLeft(words[i-1], "(")); err == nil && n > 0 && !isStatus(words[:i-1], n) && !strings.HasSuffix(words[i], ":") {
				return true
			}
		}
	}
	return false
}

// isStatus reports whether a number is no count: an HTTP status in a test's name, or the count of the word before it.
func isStatus(before []string, n int) bool {
	return n >= 400 && n < 600 || len(before) > 0 && strings.HasSuffix(before[len(before)-1], ":") && !strings.HasPrefix(before[len(before)-1], "Test")
}

// Expansion returns what a task runner says that it ran for the command, as in
// "> tsc --noEmit" or "[lint] $ ruff check", or "" unless there is exactly one such line.
func (c Command) Expansion(output string) string {
	_, task, _ := strings.Cut(c.Task(), " ")
	found, label := "", ""
	for line := range strings.Lines(output) {
		if tag, rest, tagged := strings.Cut(line, "] $ "); tagged && line[0] == '[' {
			label, line = tag[1:], "$ "+rest
		}
		if !strings.HasPrefix(line, "$ ") && !strings.HasPrefix(line, "> ") {
			continue
		}
		command := strings.TrimSpace(line[2:])
		if words := strings.Fields(command); len(words) > 1 && strings.Contains(words[0], "@") {
			label = words[1] // "> package@version script"
			continue
		}
		// Without a label, only an output that no filter has cut can be trusted, and "> " may be a compiler's quote.
		if command == found || label != task && (label != "" || c.Masked || line[0] == '>') {
			continue
		}
		if found != "" {
			return ""
		}
		found = command
	}
	if strings.Contains(found, "…") || text.HasAnyPrefix(found, "~", "/", "#", "echo ") {
		return "" // cut short, a script's path on one machine, or only its first line
	}
	return found
}

// Commit is a commit that git says it has made. Its hash is shortened.
type Commit struct{ Hash, Subject string }

var committed = text.Pattern(`(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] (.*)`)

// Commits returns the commits that an output reports.
func Commits(output string) []Commit {
	return lists.Map(committed().FindAllStringSubmatch(output, -1), func(m []string) Commit { return Commit{m[1], m[2]} })
}

// SwitchedTo returns the branch that an output says was checked out.
func SwitchedTo(output string) (branch string, ok bool) {
	_, rest, _ := strings.Cut(output, "Switched to ")
	_, rest, _ = strings.Cut(rest, "'")
	branch, _, ok = strings.Cut(rest, "'")
	return branch, ok
}
