package forgotten

import (
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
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
	return ms.In(row.Paths...) || ms.In(row.Removed...)
}

// scrubRow returns the row without the marked texts, and with the sha that it then has.
func (ms Marks) scrubRow(row memory.Row) memory.Row {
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
	row.Paths, row.Removed = lists.Map(row.Paths, ms.Scrub), lists.Map(row.Removed, ms.Scrub)
	row.SHA = row.Sum()
	return row
}

// InEntry reports whether the entry, or any that it replaced, holds a marked text.
func (ms Marks) InEntry(entry memory.Entry) bool {
	return ms.In(entry.Text) || slices.ContainsFunc(entry.Replaces, func(former memory.Former) bool { return ms.In(former.Text) })
}

// Filter keeps the texts and the rows that a project has forgotten from being stored again.
type Filter struct {
	Marks
	Rows map[memory.SHA]bool
	// Subjects has the digests of the sessions and sources that were named.
	Subjects map[memory.SHA]bool
}

// All returns the texts and the rows of all the tombstones.
func All(tombstones []log.Tombstone) Filter {
	f := Filter{Marks: Of(tombstones), Rows: map[memory.SHA]bool{}, Subjects: map[memory.SHA]bool{}}
	for _, t := range tombstones {
		f.Subjects[t.Subject] = true
		for _, sha := range t.Rows {
			f.Rows[sha] = true
		}
	}
	return f
}

// Admit returns rows as they may be stored: without those that were erased, and
// with any forgotten text scrubbed from the rest, which gives them new shas.
func (f Filter) Admit(rows []memory.Row) []memory.Row {
	if len(f.Rows) == 0 && len(f.Marks) == 0 {
		return rows
	}
	admitted := make([]memory.Row, 0, len(rows))
	for _, row := range rows {
		scrubbed := f.scrubRow(row)
		if !f.Rows[row.SHA] && (scrubbed.SHA == row.SHA || !f.erasedOnceScrubbed(row)) {
			admitted = append(admitted, scrubbed)
		}
	}
	return admitted
}

// erasedOnceScrubbed reports whether the row was erased under a sha that scrubbing
// gave it. That sha depends on how many texts had been forgotten when it was stored.
func (f Filter) erasedOnceScrubbed(row memory.Row) bool {
	for i := range f.Marks {
		if f.Rows[f.Marks[:i+1].scrubRow(row).SHA] {
			return true
		}
	}
	return false
}
