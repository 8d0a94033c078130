package levels

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// minRef is the fewest characters of an id that name it.
const minRef = 4

// heldEntry is an entry, with the memory that holds it. Its Topic is set at every level.
type heldEntry struct {
	memory.Entry
	id    string
	node  memory.SHA
	level memory.Level
	// shared is set for an entry of someone else's, which no memory holds.
	shared *SharedEntry
}

func heldBy(m memory.Memory) []heldEntry {
	return lists.Map(m.Entries, func(entry memory.Entry) heldEntry {
		entry.Topic = cmp.Or(entry.Topic, m.Question.ID)
		return heldEntry{Entry: entry, id: entry.ID(), node: m.SHA, level: m.Level}
	})
}

// currentEntries returns the entries that are shown today: the project's, and then
// each query's. Most of the project's are therefore there twice.
func (p *Project) currentEntries() ([]heldEntry, error) {
	queries, err := p.queries()
	if err != nil {
		return nil, err
	}
	var entries []heldEntry
	for _, id := range append([]string{""}, queryIDs(queries)...) {
		run, err := p.shownRun(id)
		if err != nil {
			return nil, err
		}
		m, err := p.Store.Memory(run.Memory)
		if err != nil {
			return nil, err
		}
		entries = append(entries, heldBy(m)...)
	}
	recent, err := p.newRules()
	if err != nil {
		return nil, err
	}
	entries = append(entries, heldBy(recent)...)
	exclude, err := p.exclusion()
	return slices.DeleteFunc(entries, func(e heldEntry) bool { return exclude != nil && exclude(e.Entry) }), err
}

// distinctEntries keeps the first entry with each id.
func distinctEntries(entries []heldEntry) []heldEntry {
	return lists.Distinct(entries, func(e heldEntry) string { return e.id })
}

// evidenceRows returns the rows that an entry cites, the best first.
func (p *Project) evidenceRows(entry memory.Entry) ([]store.RowInfo, error) {
	rows, err := p.Store.RowsBySHA(entry.Evidence)
	slices.SortFunc(rows, func(a, b store.RowInfo) int {
		return slices.Index(entry.Evidence, a.SHA) - slices.Index(entry.Evidence, b.SHA)
	})
	return rows, err
}

// names reports whether ref is the text of the entry with that id, or the start of the id.
func names(ref, id string) bool {
	return strings.HasPrefix(id, idIn(ref)) && len(idIn(ref)) >= minRef || memory.Entry{Text: strings.TrimSpace(ref)}.ID() == id
}

// idIn returns the id in ref, without the brackets or quotes that it is printed
// in. It is empty if ref is not one.
func idIn(ref string) string {
	id := strings.ToLower(strings.Trim(ref, " []()`"))
	if strings.Trim(id, "0123456789abcdef") != "" {
		return ""
	}
	return id
}

func ambiguous(ref, first, second string) error {
	return fmt.Errorf("%q could be %s or %s; give more of the id", ref, first, second)
}

// pickEntry returns the first of the entries that ref names, or [store.ErrNotFound].
func pickEntry(ref string, entries []heldEntry) (heldEntry, error) {
	named := distinctEntries(lists.Filter(entries, func(e heldEntry) bool { return names(ref, e.id) }))
	switch len(named) {
	case 0:
		return heldEntry{}, fmt.Errorf("entry %q: %w; `mem show` and `mem search` print the ids", ref, store.ErrNotFound)
	case 1:
		return named[0], nil
	}
	return heldEntry{}, ambiguous(ref, named[0].id, named[1].id)
}

// pastEntry finds an entry in the latest answer or earlier memory that held it.
func (p *Project) pastEntry(ref string) (heldEntry, error) {
	queries, err := p.queries()
	if err != nil {
		return heldEntry{}, err
	}
	for _, stream := range append([]string{log.Ask, log.Synthesis, log.NewRules}, queryIDs(queries)...) {
		for result, err := range p.Store.Results(stream) {
			if err != nil {
				return heldEntry{}, err
			}
			if entry, err := pickEntry(ref, heldBy(result.Memory)); !errors.Is(err, store.ErrNotFound) {
				return entry, err
			}
		}
	}
	return pickEntry(ref, nil)
}

// pastMemory reads a memory that may have been erased, which gives the empty one.
func (p *Project) pastMemory(sha memory.SHA) (memory.Memory, error) {
	m, err := p.Store.Memory(sha)
	return m, errs.Except(err, store.ErrNotFound)
}

// findEntry finds an entry among those that stand, or else in the past.
func (p *Project) findEntry(ref string, current []heldEntry) (heldEntry, error) {
	entry, err := pickEntry(ref, current)
	if errors.Is(err, store.ErrNotFound) {
		return p.pastEntry(ref)
	}
	return entry, err
}

// TextOf returns the text of the entry whose id ref starts, present or past, or
// else ref itself. A ref that can only be meant as an id, but is no entry's,
// gives [store.ErrNotFound].
func (p *Project) TextOf(ref string) (string, error) {
	if len(idIn(ref)) < minRef {
		return ref, nil
	}
	current, err := p.currentOrShared()
	if err != nil {
		return "", err
	}
	entry, err := p.findEntry(ref, current)
	if errors.Is(err, store.ErrNotFound) && !strings.ContainsAny(ref, "0123456789") {
		return ref, nil // a word, such as "facade"
	}
	return entry.Text, err
}
