package store

import (
	"maps"
	"slices"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// loadTombstones reads what should be gone. A damaged tombstone is reported with its log.
func (v *verifier) loadTombstones() {
	tombstones, unfinished, err := v.readTombstones()
	v.doomed, v.tombstonesLost = doomedBy(tombstones...), err != nil
	if v.erasing = unfinished != nil && err == nil; v.erasing {
		v.note("a `mem forget` was interrupted, and what it names may still be stored; the next command finishes it")
	}
}

// checkErased checks that a record has lost its text if, and only if, a tombstone says so.
func (v *verifier) checkErased(stream, runID string, record log.Record, at position) {
	switch named := v.doomed.names(stream, runID, record); {
	case record.Erased && !named && !v.tombstonesLost:
		v.fault(erasure, at, "the text is gone, and nothing says that it was to be forgotten")
	case record.Erased || v.erasing:
	case named:
		v.fault(erasure, at, "the text was to be forgotten, but is still here")
	case v.holdsForgotten(stream, record):
		v.faultWith(remedyForget, erasure, at, "the line holds a text that was to be forgotten")
	}
}

// holdsForgotten looks at what comes from transcripts and from the user. Standing
// questions and the headings of a summary come from the settings and from mem.
func (v *verifier) holdsForgotten(stream string, record log.Record) bool {
	switch marks := v.doomed.marks; {
	case record.Row != nil:
		return marks.InRow(record.Row)
	case record.Memory != nil && stream != log.Sessions:
		return slices.ContainsFunc(record.Memory.Entries, marks.InEntry)
	case record.Correction != nil:
		return marks.InEntry(record.Correction.Entry)
	case record.End != nil && stream == log.History && len(marks) > 0:
		folded, _ := changesIn([]log.Record{record}) // its digest has been checked
		return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(folded))...), func(c change) bool {
			return slices.ContainsFunc(c.Entries, marks.InEntry)
		})
	}
	return false
}

// checkDescent checks that a memory which has its text was made from nothing erased.
func (v *verifier) checkDescent(n *node) {
	if n.erased || v.erasing {
		return
	}
	gone := func(sha memory.SHA) bool { return v.doomed.rows[sha] || v.nodes[sha] != nil && v.nodes[sha].erased }
	if i := slices.IndexFunc(n.edges(), gone); i >= 0 {
		v.fault(erasure, n.at, "memory %s was made from %s, which is erased", n.sha.Short(), n.edges()[i].Short())
	}
}
