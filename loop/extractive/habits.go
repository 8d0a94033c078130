package extractive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// habitSessions is how many sessions must make a request for it to be a habit.
	habitSessions = 3
	// habitLikeness is how alike two wordings of one request are.
	habitLikeness = 0.6
	// longestHabit is the most terms in a request that is likely to be made again.
	longestHabit = 8
	keptRequests = 200
	shownHabits  = 3
	habitLabel   = "Often asked: "
)

// habits counts the user's short requests. One that is made in several sessions
// is something that they want without having to ask.
type habits []*request

type request struct {
	Text  string
	Terms prose.Terms
	// Dangles marks a wording that cannot be shown, though it still counts.
	Dangles bool `json:",omitempty"`
	support
}

func (h *habits) note(s prose.Sentence, row *memory.Row) {
	s = s.Trimmed()
	if !s.Starts(prose.Request|prose.Order) || s.Has(prose.Chore) {
		return
	}
	terms := s.Terms()
	if len(terms) < prose.FewestTerms || len(terms) > longestHabit || !prose.IsWhole(s) {
		return
	}
	asked := &request{strings.Clone(prose.Tidy(prose.Unasked(s.Text))), terms, s.Dangles(), supportOf(row)}
	i := slices.IndexFunc(*h, func(r *request) bool { return r.Terms.Likeness(terms) >= habitLikeness })
	switch {
	case i < 0:
		*h = append(*h, asked)
	case !asked.Dangles && ((*h)[i].Dangles || len(terms) < len((*h)[i].Terms)):
		asked.absorb((*h)[i].support)
		(*h)[i] = asked
	default:
		(*h)[i].absorb(asked.support)
	}
	if len(*h) > keptRequests {
		*h = withoutWeakest(*h, byRepetition)
	}
}

func byRepetition(a, b *request) int {
	return cmp.Or(cmp.Compare(b.Sessions, a.Sessions), b.Last.Compare(a.Last))
}

func (h habits) entries() []memory.Entry {
	var entries []memory.Entry
	for _, r := range slices.SortedStableFunc(slices.Values(h), byRepetition) {
		if r.Sessions >= habitSessions && !r.Dangles && len(entries) < shownHabits {
			entries = append(entries, r.entry(habitLabel+r.Text))
		}
	}
	return entries
}
