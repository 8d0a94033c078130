package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
)

// reply returns an agent's Markdown as plain lines, without the exclamation that
// it opens with. A heading ends in a colon, and a row of a table is an item. A
// block of code is left out unless it is a line or two, such as a command.
func reply(markdown string) string {
	const mostCode = 2
	var lines, code []string
	fenced := false
	for raw := range strings.Lines(safe(excerpt(markdown, longestMessage))) {
		switch line := strings.TrimSpace(raw); {
		case strings.HasPrefix(line, "```"):
			if n := len(lines); len(code) > mostCode && n > 0 && isHeading(lines[n-1]) {
				lines[n-1] = strings.TrimSuffix(lines[n-1], ":") + cutMark
			} else if len(code) > 0 && len(code) <= mostCode {
				lines = append(lines, span(strings.Join(code, "; ")))
			}
			fenced, code = !fenced, nil
		case strings.Trim(line, "-|:=*_ ") == "":
		case fenced:
			code = append(code, oneLine(line))
		default:
			lines = append(lines, plainLine(raw))
		}
	}
	s := strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	if cheer, rest, ok := strings.Cut(s, "!"); ok && len(rest) > 20 && rest[0] <= ' ' && prose.IsCheer(cheer) {
		return rest[1:]
	}
	return s
}

// plainLine returns one line of Markdown as [reply] has it.
func plainLine(raw string) string {
	line := oneLine(raw)
	bold := strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "**") == 2
	switch mark, rest, _ := strings.Cut(line, " "); {
	case line[0] == '|':
		return bullet + prose.Unmarked(strings.Trim(line, "| "))
	case mark == "-" || mark == "*" || mark == "•":
		if raw[0] == ' ' || raw[0] == '\t' {
			return indent + bullet + prose.Unmarked(rest)
		}
		return bullet + prose.Unmarked(rest)
	case line[0] == '#' || bold:
		if line = unmarked(line); line != "" && !strings.ContainsAny(line[len(line)-1:], ":?.!") {
			return line + ":"
		}
		return line
	}
	return prose.Unmarked(line)
}

// onlyAnnounces reports whether a message says no more than that a call is coming, and names nothing.
func onlyAnnounces(said string) bool {
	const fewestTerms = 4
	return !slices.ContainsFunc(prose.Sentences(said), func(sentence string) bool {
		s := prose.Parse(sentence)
		return len(s.Terms()) >= fewestTerms && (s.Names() > 0 || !prose.Announces(sentence) && !isHeading(sentence))
	})
}

// isReport reports whether a message says much besides what the agent will do next.
func isReport(said string) bool {
	const shortest = 260
	told := slices.DeleteFunc(prose.Sentences(said), prose.Announces)
	return length(strings.Join(told, " ")) >= shortest
}
