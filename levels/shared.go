package levels

import (
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// SharedEntry is a line of someone else's memory, such as one in an export's
// block. It can be found, explained, pinned and retracted, but it is no
// evidence, so no memory is made from it.
type SharedEntry struct {
	Text string
	// Source and Line say where it stands.
	Source string
	Line   int
}

// currentOrShared returns the current entries, and then the shared ones that have not been retracted.
func (p *Project) currentOrShared() ([]heldEntry, error) {
	entries, err := p.currentEntries()
	if err != nil || p.Shared == nil {
		return entries, err
	}
	exclude, err := p.exclusion()
	for _, shared := range p.Shared() {
		if entry := (memory.Entry{Text: shared.Text}); exclude == nil || !exclude(entry) {
			entries = append(entries, heldEntry{Entry: entry, id: entry.ID(), level: memory.L2, shared: &shared})
		}
	}
	return entries, err
}

// RetractedTexts returns the text of each entry that was retracted, unless that has been forgotten.
func (p *Project) RetractedTexts() ([]string, error) {
	retractions, err := p.corrections(log.Retract)
	return lists.Choose(retractions, func(r log.Correction) (string, bool) { return r.Entry.Text, r.Entry.Text != "" }), err
}
