package marker

import (
	"strings"

	"github.com/mem-engine/mem/memory"
)

// replaceEntries replaces the lines of a memory that was printed for a person,
// and so has no markers. They need none: an entry's line, "- TEXT (ID…)", ends
// with a hash of its text, which no other line does by chance.
func replaceEntries(s string, with func(printed string) string) string {
	var out strings.Builder
	from := 0 // s[from:] is undecided
	for at := 0; ; {
		i := strings.Index(s[at:], " (")
		if i < 0 {
			break
		}
		textEnd := at + i
		at = textEnd + len(" (")
		id, size := label(s[at:])
		if size == 0 {
			continue
		}
		start := strings.LastIndexByte(s[:textEnd], '\n') + 1
		_, text, _ := strings.Cut(s[start:textEnd], "- ")
		if start < from || (memory.Entry{Text: text}).ID() != id {
			continue
		}
		size += footer(s[at+size:])
		start = from + len(withoutHeadings(s[from:start]))
		out.WriteString(s[from:start])
		out.WriteString(with(s[start : at+size]))
		from = at + size
	}
	if from == 0 {
		return s
	}
	return out.String() + s[from:]
}

// label reads "ID)" or "ID, more)" at the end of a line, and returns a size of 0 for anything else.
func label(s string) (id string, size int) {
	const idSize, longest = 8, 60
	if len(s) <= idSize || s[idSize] != ')' && s[idSize] != ',' {
		return "", 0
	}
	size = strings.IndexByte(s[:min(len(s), longest)], ')') + 1
	if rest := strings.TrimLeft(s[size:], " \t\r"); size <= idSize || rest != "" && rest[0] != '\n' {
		return "", 0
	}
	return s[:idSize], size
}

// footer returns the size of the line on the exit gate, if s starts with that.
func footer(s string) int {
	rest := strings.TrimLeft(s, " \t\r\n")
	if !strings.HasPrefix(rest, "The exit gate fired at turn ") {
		return 0
	}
	line, _, _ := strings.Cut(rest, "\n")
	return len(s) - len(rest) + len(line)
}

// withoutHeadings takes off the end of s what introduces a printed entry: its
// headings, or one query's title and question.
func withoutHeadings(s string) string {
	for {
		rest, line := cutLastLine(s)
		if strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "# Memory of ") {
			s = rest
			continue
		}
		if before, title := cutLastLine(rest); strings.HasPrefix(title, "# ") && strings.Contains(title, ": ") && strings.HasSuffix(line, "?") {
			return before
		}
		return s
	}
}

// cutLastLine splits s before its last line that is not blank.
func cutLastLine(s string) (before, line string) {
	s = strings.TrimRight(s, " \t\r\n")
	start := strings.LastIndexByte(s, '\n') + 1
	return s[:start], s[start:]
}
