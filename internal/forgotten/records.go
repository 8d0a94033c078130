package forgotten

import (
	"slices"

	"github.com/mem-engine/mem/memory"
)

// texts returns the fields of a row that come from outside, other than its paths.
func texts(row *memory.Row) [8]*string {
	return [...]*string{&row.Text, &row.Origin, &row.Session, &row.Branch, &row.Dir, &row.Source, &row.Tool, &row.CallID}
}

// InRow reports whether any field of the row holds a marked text.
func (ms Marks) InRow(row *memory.Row) bool {
	for _, field := range texts(row) {
		if ms.In(*field) {
			return true
		}
	}
	return ms.In(row.Paths...)
}

// ScrubRow returns the row without the marked texts, and with the sha that it then has.
func (ms Marks) ScrubRow(row memory.Row) memory.Row {
	if !ms.InRow(&row) {
		return row
	}
	if ms.In(row.Origin) {
		// Scrubbing could make two origins one.
		row.Origin = string(memory.Digest(row.Origin))
	}
	for _, field := range texts(&row) {
		*field = ms.Scrub(*field)
	}
	row.Paths = slices.Clone(row.Paths)
	for i, path := range row.Paths {
		row.Paths[i] = ms.Scrub(path)
	}
	row.SHA = row.Sum()
	return row
}

// InEntry reports whether the entry, or any that it replaced, holds a marked text.
func (ms Marks) InEntry(entry memory.Entry) bool {
	return ms.In(entry.Text) || slices.ContainsFunc(entry.Replaces, func(former memory.Former) bool { return ms.In(former.Text) })
}
