package forgotten

import (
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Oblivion is all that a project was told to forget, for keeping it from coming back.
type Oblivion struct {
	Marks
	Rows map[memory.SHA]bool
}

// All returns the texts and the rows of all the tombstones.
func All(tombstones []log.Tombstone) Oblivion {
	o := Oblivion{Marks: Of(tombstones), Rows: map[memory.SHA]bool{}}
	for _, t := range tombstones {
		for _, sha := range t.Rows {
			o.Rows[sha] = true
		}
	}
	return o
}

// Admit returns rows as they may be stored: without those that were erased, and
// with any forgotten text scrubbed from the rest, which gives them new shas.
func (o Oblivion) Admit(rows []memory.Row) []memory.Row {
	if len(o.Rows) == 0 && len(o.Marks) == 0 {
		return rows
	}
	admitted := make([]memory.Row, 0, len(rows))
	for _, row := range rows {
		scrubbed := o.ScrubRow(row)
		if !o.Rows[row.SHA] && (scrubbed.SHA == row.SHA || !o.erasedOnceScrubbed(row)) {
			admitted = append(admitted, scrubbed)
		}
	}
	return admitted
}

// erasedOnceScrubbed reports whether the row was erased under a sha that scrubbing
// gave it. That sha depends on how many texts had been forgotten when it was stored.
func (o Oblivion) erasedOnceScrubbed(row memory.Row) bool {
	for i := range o.Marks {
		if o.Rows[o.Marks[:i+1].ScrubRow(row).SHA] {
			return true
		}
	}
	return false
}
