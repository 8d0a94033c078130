package extractive

import (
	"path"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// keptTombstones is how many removals are remembered.
const keptTombstones = 400

// tombstones lists the names that were removed or renamed, in order of name.
// They are kept, and not applied at once, because an older transcript may yet be read.
type tombstones []tombstone

type tombstone struct {
	Name prose.Term
	Time time.Time `json:",omitzero"`
}

func (t tombstones) find(name prose.Term) (int, bool) {
	return slices.BinarySearchFunc(t, name, func(s tombstone, name prose.Term) int { return int(int64(s.Name) - int64(name)) })
}

func (t *tombstones) bury(name prose.Term, when time.Time) {
	i, found := t.find(name)
	if found {
		(*t)[i].Time = latest((*t)[i].Time, when)
		return
	}
	*t = slices.Insert(*t, i, tombstone{name, when})
	if len(*t) > keptTombstones {
		oldest := slices.Index(*t, slices.MinFunc(*t, func(a, b tombstone) int { return a.Time.Compare(b.Time) }))
		*t = slices.Delete(*t, oldest, oldest+1)
	}
}

// noteSentence records what a sentence reports as removed or renamed.
func (t *tombstones) noteSentence(s prose.Sentence, row *memory.Row) {
	for _, name := range s.Removed() {
		t.bury(name, row.Time)
	}
}

// noteCall records the files that a call removes, and forgets those that it writes again.
func (t *tombstones) noteCall(row *memory.Row) {
	for _, file := range editedFiles(row) {
		if i, found := t.find(prose.NameTerm(file)); found && !row.Time.Before((*t)[i].Time) {
			*t = slices.Delete(*t, i, i+1)
		}
	}
	for _, file := range removedFiles(row) {
		if path.Ext(file) != "" {
			t.bury(prose.NameTerm(file), row.Time)
		}
	}
}

// retires reports whether the claim names something that was removed after it was made.
func (t tombstones) retires(c *claim) bool {
	return slices.ContainsFunc(c.meaning().things, func(name prose.Term) bool {
		i, found := t.find(name)
		return found && t[i].Time.After(c.Last)
	})
}
