package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// MainThread returns those of a session's rows that a summary may be made from.
func MainThread(rows []memory.Row) []memory.Row {
	return marker.WithoutContract(slices.DeleteFunc(slices.Clone(rows), func(row memory.Row) bool {
		return row.Subagent || row.Role == memory.RoleSummary
	}), "")
}

// Of returns the summary of a whole session's rows, with the files that they
// change, in at most budget characters.
func Of(rows []memory.Row, budget int) []Section {
	rows = MainThread(rows)
	files := FileList(ChangedFiles(rows), budget)
	if len(files.Items) == 0 {
		return Sections(Fit(Read(rows, budget), budget), false)
	}
	budget -= length(files.String()) + len("\n\n")
	return append(Sections(Fit(Read(rows, budget), budget), false), files)
}

// Read returns the summary of some consecutive rows, for about the given number
// of characters. It is yet to be fitted.
func Read(rows []memory.Row, budget int) []memory.Entry {
	focus := newFocus(rows)
	calls := pair(rows)
	read := consulted(calls, min(budget*readShare/100, bareChars*2/5))
	entries := slices.Concat(
		dialogue(rows, budget),
		plan(rows, focus, budget),
		todo(rows, calls),
		progress(rows, calls, budget),
		decisions(rows),
		checks(calls),
		[]memory.Entry{read},
	)

	// Code gets the room that words leave, and shows the names that they do not.
	words := fit(entries, budget, firstAllotments)
	focus.cover(Text(words))
	changed, _ := editsIn(calls)
	focus.cover(strings.Join(changed, " "))
	forNames := min(budget*namesShare/100, bareChars-length(read.Text))
	room := budget - size(words) - forNames - len(Names) - len(Code) - 2*headingChars
	quoted := code(calls, focus, min(room, budget*codeShare/100))
	remarks := remarks(rows, focus, min(room-size(quoted)-len(Remarks), budget*remarkShare/100))
	return append(slices.Concat(entries, quoted, remarks), focus.names(rows, forNames))
}

// plan returns the latest approved plan: its headings and its lines about what
// is now in focus, as many as fit.
func plan(rows []memory.Row, focus *focus, budget int) []memory.Entry {
	for i := len(rows) - 1; i >= 0; i-- {
		if rows[i].Role != memory.RolePlan {
			continue
		}
		var lines []*candidate
		for _, p := range prose.Paragraphs(safe(rows[i].Text)) {
			if line := excerpt(p.Text, lineChars); len(strings.Fields(line)) >= 3 {
				c := focus.candidate(&rows[i], line, 1)
				if c.base = 2 / float64(2+len(lines)); p.Heading {
					c.base += 0.5
				}
				lines = append(lines, c)
			}
		}
		var entries []memory.Entry
		for _, c := range focus.clone().choose(lines, budget*planShare/100) {
			entries = append(entries, quoting(&rows[i], topicPlan, c.text))
		}
		return entries
	}
	return nil
}

// decisions returns the agent's sentences that give a choice or a cause.
func decisions(rows []memory.Row) []memory.Entry {
	// Splitting sentences is slow, so only the agent's latest mostBytes of prose are read.
	const most, mostBytes = 40, 256 << 10
	var entries []memory.Entry
	for i, read := len(rows)-1, 0; i >= 0 && len(entries) < most && read < mostBytes; i-- {
		if rows[i].Role != memory.RoleAssistant {
			continue
		}
		read += len(rows[i].Text)
		found := decisionsIn(quoting(&rows[i], "", rows[i].Text))
		slices.Reverse(found)
		entries = append(entries, found...)
	}
	slices.Reverse(entries)
	return entries
}

// remarks returns the agent's sentences about the names in focus that nothing else shows.
func remarks(rows []memory.Row, focus *focus, room int) []memory.Entry {
	var said []*candidate
	for i := max(0, len(rows)-reach); i < len(rows); i++ {
		if rows[i].Role != memory.RoleAssistant {
			continue
		}
		for _, p := range stated(rows[i].Text) {
			if strings.Contains(p.Text, "`") && len(p.Words) > 5 {
				said = append(said, focus.candidate(&rows[i], strings.TrimSuffix(p.Text, ":"), recency(len(rows)-1-i)))
			}
		}
	}
	var entries []memory.Entry
	for _, c := range focus.choose(said, room) {
		entries = append(entries, quoting(c.row, topicRemark, c.text))
	}
	return entries
}
