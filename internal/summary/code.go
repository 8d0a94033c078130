package summary

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// mostEdits is how many of the latest edits are quoted from.
const mostEdits = 50

// code returns, for each file lately edited, the lines written to it that say
// most about the names in focus. The file edited last comes last.
func code(calls []call, focus *focus, room int) []memory.Entry {
	// The latest edits are worth showing for themselves, and not just for their names.
	const inHand = 2
	var lines []*candidate
	seen := map[string]bool{}
	edits := 0
	for _, c := range slices.Backward(calls) {
		if c.Action != memory.ActionEdit || c.failed() || len(c.Paths) == 0 {
			continue
		}
		if edits++; edits > mostEdits {
			break
		}
		group := c.names()
		inDocument := slices.Contains([]string{".md", ".txt", ".rst"}, path.Ext(c.Paths[0]))
		for _, line := range slices.Backward(strings.Split(c.Text, "\n")) {
			line = oneLine(line)
			if isScrap(line) || len(line) > longLine || seen[line] || slices.Contains(c.Paths, line) || strings.HasPrefix(line, "```") {
				continue
			}
			seen[line] = true
			candidate := focus.candidate(c.Row, line, 1)
			if declares(line) {
				candidate.factor = 2 // a signature tells how to use what it names
			}
			if inDocument {
				candidate.factor /= 2 // code in a document may only be a sketch
			}
			if edits <= inHand {
				candidate.base = 0.05
			}
			if candidate.group = group; candidate.base > 0 || len(candidate.names) > 0 {
				lines = append(lines, candidate)
			}
		}
	}

	var entries []memory.Entry
	quoted := map[string][]string{}
	for _, line := range focus.choose(lines, room) {
		i := slices.IndexFunc(entries, func(e memory.Entry) bool { return e.Text == line.group })
		if i < 0 {
			entries = append(entries, quoting(line.row, topicCode, line.group))
		} else {
			cite(&entries[i], line.row)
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

// isScrap reports whether a line says nothing out of its place: it is one name,
// or none, with its punctuation.
func isScrap(line string) bool {
	return len(line) < 8 || len(prose.Parse(line).Words) < 2
}

// declares reports whether a line of code starts a function or a type.
func declares(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{
		"func", "def", "fn", "function", "class", "type", "interface", "struct", "enum", "trait", "impl",
		"export", "pub", "public", "private", "protected", "static", "async",
	}, word)
}
