package levels

import (
	"context"
	"slices"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// A document speaks of the present. So a section that is edited out of one is
// withdrawn: its row stays, can be searched, and no longer counts as evidence.

// withdrawalKey is the key of the retractions that name rows and no entry.
func withdrawalKey() memory.SHA { return memory.Digest("mem/withdrawal/1") }

// withdrawn is a set of rows that their documents have lost, or their transcripts disowned.
type withdrawn map[memory.SHA]bool

func (p *Project) withdrawn() (withdrawn, error) {
	corrections, err := p.Store.Corrections(withdrawalKey())
	if err != nil {
		return nil, err
	}
	rows, err := p.Store.Disowned()
	for _, c := range corrections {
		for _, sha := range c.Nodes {
			rows[sha] = true
		}
	}
	return rows, err
}

// holdsAllEvidenceOf reports whether all of an entry's evidence is withdrawn.
func (w withdrawn) holdsAllEvidenceOf(entry memory.Entry) bool {
	return len(entry.Evidence) > 0 && !slices.ContainsFunc(entry.Evidence, func(sha memory.SHA) bool { return !w[sha] })
}

// documentTracker finds the sections that the documents of one ingest have lost.
type documentTracker struct {
	project *Project
	// gone is read with the first document.
	gone      withdrawn
	forgotten forgotten.Filter
	paths     []string
	present   map[memory.SHA]bool
}

// rowsOf returns the rows to store for a document.
func (r *documentTracker) rowsOf(read reading) (_ []memory.Row, err error) {
	if read.err != nil || read.path == transcript.Stdin {
		return read.file.Rows, nil
	}
	if r.present == nil {
		r.present = map[memory.SHA]bool{}
		if r.gone, err = r.project.withdrawn(); err != nil {
			return nil, err
		}
	}
	r.paths = append(r.paths, read.path)
	rows := r.forgotten.Admit(read.file.Rows)
	if sourceForgotten(r.forgotten, read.path) {
		// An erased section is known by its sha, which is another if it is redacted otherwise now.
		rows = slices.DeleteFunc(rows, func(row memory.Row) bool { return redact.Marked(row.Text) })
	}
	for i := range rows {
		renew(&rows[i], r.gone, r.forgotten)
		r.present[rows[i].SHA] = true
	}
	return rows, nil
}

// renew gives a withdrawn row that has come back a new origin, so that it is read again.
func renew(row *memory.Row, gone withdrawn, filter forgotten.Filter) {
	for gone[row.SHA] && !filter.Rows[row.SHA] {
		row.Origin += "+"
		row.SHA = row.Sum()
	}
}

// finish withdraws the sections that were stored from the documents, and are in none of them now.
func (r *documentTracker) finish(ctx context.Context) error {
	if len(r.paths) == 0 {
		return nil
	}
	stored, err := r.project.Store.SectionsOf(r.paths)
	lost := slices.DeleteFunc(stored, func(sha memory.SHA) bool { return r.present[sha] || r.gone[sha] })
	if err != nil || len(lost) == 0 {
		return err
	}
	return r.project.logCorrections(ctx, withdrawalKey(), log.Retract, log.Correction{Nodes: lost})
}
