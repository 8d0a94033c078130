package digest

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/memory"
)

// code returns, for each file lately edited, the lines written to it that say
// most about the names in focus. The file edited last comes last.
func code(calls []call, focus *focus, room int) []memory.Entry {
	const mostEdits = 40
	var lines []*candidate
	source := map[*candidate]*memory.Row{}
	seen := map[string]bool{}
	edits := 0
	for _, c := range slices.Backward(calls) {
		if c.Action != memory.ActionEdit || c.failed() || len(c.Paths) == 0 {
			continue
		}
		if edits++; edits > mostEdits {
			break
		}
		for _, line := range slices.Backward(strings.Split(c.Text, "\n")) {
			line = oneLine(line)
			if len(line) < 12 || len(line) > lineChars || seen[line] || slices.Contains(c.Paths, line) || strings.HasPrefix(line, "```") {
				continue
			}
			seen[line] = true
			factor := 1.0
			if declares(line) {
				factor = 2 // a signature tells how to use what it names
			}
			candidate := focus.candidate(line, factor)
			if candidate.group = c.files(); len(candidate.names) > 0 {
				lines, source[candidate] = append(lines, candidate), c.Row
			}
		}
	}

	var entries []memory.Entry
	quoted := map[string][]string{}
	for _, line := range focus.choose(lines, room) {
		row := source[line]
		i := slices.IndexFunc(entries, func(e memory.Entry) bool { return e.Text == line.group })
		if i < 0 {
			entries = append(entries, quoting(row, topicCode, line.group))
		} else if row.SHA != "" && !slices.Contains(entries[i].Evidence, row.SHA) {
			entries[i].Evidence = append(entries[i].Evidence, row.SHA)
		}
		quoted[line.group] = append(quoted[line.group], line.text)
	}
	for i, e := range entries {
		slices.Reverse(quoted[e.Text])
		entries[i].Text += "\n" + strings.Join(quoted[e.Text], "\n")
	}
	slices.Reverse(entries)
	return entries
}

// declares reports whether a line of code starts a function or a type.
func declares(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{
		"func", "def", "fn", "function", "class", "type", "interface", "struct", "enum", "trait", "impl",
		"export", "pub", "public", "private", "protected", "static", "async",
	}, word)
}
