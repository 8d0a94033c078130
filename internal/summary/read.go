package summary

import (
	"slices"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/shell"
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
	changed, _ := Edits(rows)
	files := FileList(changed, Declared(rows), budget)
	if len(files.Items) == 0 {
		return Sections(Fit(Read(rows, budget), budget), false)
	}
	budget -= length(files.String()) + len("\n\n")
	return append(Sections(Fit(Read(rows, budget), budget), false), files)
}

// Read returns the summary of some consecutive rows, for about the given number
// of characters. It is yet to be fitted. It starts no goroutine, so that a server
// can recover from a panic in it and lose only one request.
func Read(rows []memory.Row, budget int) []memory.Entry {
	calls := pair(rows)
	return slices.Concat(
		dialogue(rows, budget),
		Findings(rows),
		branch(rows, calls),
		progress(rows, calls),
		todo(rows, calls),
		checks(calls),
		consulted(calls),
	)
}

// branch returns an entry that names the branch that was checked out last: as the
// host records it, or else as git last reported it.
func branch(rows []memory.Row, calls []call) []memory.Entry {
	on := func(row *memory.Row, name string) []memory.Entry {
		return []memory.Entry{quoting(row, topicBranch, "On the branch "+span(oneLine(name)))}
	}
	for i := len(rows) - 1; i >= 0; i-- {
		if name := rows[i].Branch; name != "" && name != "HEAD" {
			return on(&rows[i], name)
		}
	}
	for _, c := range slices.Backward(calls) {
		if c.Action == memory.ActionRun && c.result != nil {
			if name, ok := shell.SwitchedTo(c.result.Text); ok {
				return on(c.result, name)
			}
		}
	}
	return nil
}
