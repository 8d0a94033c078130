package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/prose"
)

// keptRemovals is how many removals are remembered.
const keptRemovals = 400

// removals lists the names that were removed or renamed, in order of name.
// They are kept, and not applied at once, because an older transcript may yet be read.
type removals []removal

type removal struct {
	Name prose.Term
	Time time.Time
}

func (r removals) find(name prose.Term) (int, bool) {
	return slices.BinarySearchFunc(r, name, func(r removal, name prose.Term) int { return cmp.Compare(r.Name, name) })
}

// Remove records that a thing was removed or renamed.
func (l *Ledger) Remove(name prose.Term, when time.Time) {
	i, found := l.Removed.find(name)
	switch {
	case !found:
		l.Removed = slices.Insert(l.Removed, i, removal{name, when})
	case when.After(l.Removed[i].Time):
		l.Removed[i].Time = when
	}
	if len(l.Removed) > keptRemovals {
		oldest := slices.Index(l.Removed, slices.MinFunc(l.Removed, func(a, b removal) int { return a.Time.Compare(b.Time) }))
		l.Removed = slices.Delete(l.Removed, oldest, oldest+1)
	}
}

// Restore records that a thing which may have been removed is there again.
func (l *Ledger) Restore(name prose.Term, when time.Time) {
	if i, found := l.Removed.find(name); found && !when.Before(l.Removed[i].Time) {
		l.Removed = slices.Delete(l.Removed, i, i+1)
	}
}

// outlived reports whether the statement takes for granted something that was removed after it was made.
func (r removals) outlived(s *Statement) bool {
	return len(r) > 0 && slices.ContainsFunc(s.Parsed().Things(), func(name prose.Term) bool {
		i, found := r.find(name)
		return found && r[i].Time.After(s.Time) && !s.meaning.Against.Has(name)
	})
}
