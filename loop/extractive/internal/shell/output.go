package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// ShowsFailure reports whether an output is that of a command that failed.
func ShowsFailure(output string) bool {
	return slices.ContainsFunc(failureMarks(), func(mark string) bool { return strings.Contains(output, mark) })
}

// ShowsAbsence reports whether an error line says that the command does not exist.
func ShowsAbsence(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(absenceMarks(), func(mark string) bool { return strings.Contains(line, mark) })
}

// ErrorLine returns the line of an output that best says what went wrong, else its last.
func ErrorLine(output string) string {
	words := append(absenceMarks(), errorWords()...)
	best, last := "", ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if len(line) < 10 || len(line) > 300 || strings.HasPrefix(line, "✔") || strings.HasPrefix(line, "✓") {
			continue
		}
		lower := strings.ToLower(line)
		if !strings.Contains(lower, "exit") {
			last = line
		}
		if rank := slices.IndexFunc(words, func(word string) bool { return strings.Contains(lower, word) }); rank >= 0 {
			best, words = line, words[:rank]
		}
	}
	return text.Line(cmp.Or(best, last))
}

// Expansion returns the command that a task runner says that it ran, as in
// "> tsc --noEmit" or "[lint] $ ruff check", or "" unless there is exactly one.
func Expansion(output string) string {
	found := ""
	for line := range strings.Lines(text.Cut(output, 2000)) {
		if _, rest, tagged := strings.Cut(line, "] "); tagged && line[0] == '[' {
			line = rest
		}
		if !strings.HasPrefix(line, "$ ") && !strings.HasPrefix(line, "> ") {
			continue
		}
		command := strings.TrimSpace(line[2:])
		if first, _, _ := strings.Cut(command, " "); strings.Contains(first, "@") || command == found {
			continue // a package's name and version
		}
		if found != "" {
			return ""
		}
		found = command
	}
	if strings.Contains(found, "…") || strings.HasPrefix(found, "~") || strings.HasPrefix(found, "/") {
		return "" // cut short, or a script's path on one machine
	}
	return found
}

// ShowsLack reports whether an error line says that something is missing or not running.
func ShowsLack(line string) bool {
	lower := strings.ToLower(line)
	return ShowsAbsence(line) || slices.ContainsFunc(lackMarks(), func(mark string) bool { return strings.Contains(lower, mark) })
}
