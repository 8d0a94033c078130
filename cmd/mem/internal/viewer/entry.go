package viewer

import (
	"cmp"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// entry is a line of a memory, with the way down from it.
type entry struct {
	levels.EntryView
	// Anchor is the id of its element.
	Anchor string
	// Sources are the level 1 entries that a level 2 entry was made of. An entry
	// that has them leaves its passages, and what it replaced, to them.
	Sources  []entry
	Passages []passage
	Replaced []former
}

// former is a statement that an entry replaced.
type former struct {
	memory.Former
	Passages []passage
}

// Revised reports whether the entry replaced an earlier statement.
func (e entry) Revised() bool {
	return len(e.Replaced) > 0 || slices.ContainsFunc(e.Sources, entry.Revised)
}

// SessionsShown counts the sessions that the entry's passages are from.
func (e entry) SessionsShown() int {
	return len(lists.Sorted(lists.Map(e.Passages, func(p passage) string { return cmp.Or(p.Session, p.Source) })))
}

// entries returns the entries of a memory of either level. Those of the
// project's find their sources among the answers.
func (g *gatherer) entries(view levels.View, owner string, answers []answer) ([]entry, error) {
	node, err := g.project.Store.Memory(view.SHA)
	if err != nil {
		return nil, err
	}
	// The view has what is shown, and the node what lies behind it.
	stored := lists.By(node.Entries, func(e memory.Entry) string { return e.Text })
	entries := make([]entry, len(view.Entries))
	for i, shown := range view.Entries {
		e := &entries[i]
		*e = entry{EntryView: shown, Anchor: owner + "-" + shown.ID, Sources: sources(answers, stored[shown.Text].Sources, shown.Topic)}
		if e.Sources == nil {
			if err := g.addEvidence(e, stored[shown.Text]); err != nil {
				return nil, err
			}
		}
	}
	return entries, nil
}

func (g *gatherer) addEvidence(e *entry, stored memory.Entry) (err error) {
	for _, old := range stored.Replaces {
		said, err := g.passages(old.Text, []memory.SHA{old.Row})
		if err != nil {
			return err
		}
		e.Replaced = append(e.Replaced, former{old, said})
	}
	e.Passages, err = g.passages(stored.Text, stored.Evidence)
	return err
}

// sources returns the level 1 entries with the given ids, or nil if one of them
// has since left its memory. Where two queries have an entry, the topic's wins.
func sources(answers []answer, ids []string, topic string) []entry {
	var found []entry
	for _, id := range ids {
		var source entry
		for _, a := range answers {
			at := slices.IndexFunc(a.Entries, func(e entry) bool { return e.ID == id })
			if at >= 0 && (source.ID == "" || a.QueryID == topic) {
				source = a.Entries[at]
			}
		}
		if source.ID == "" {
			return nil
		}
		found = append(found, source)
	}
	return found
}
