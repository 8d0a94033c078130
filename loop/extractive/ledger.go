package extractive

import (
	"cmp"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// ledgerSize is how many claims are kept. It is reached again every ledgerSlack claims.
	ledgerSize  = 300
	ledgerSlack = 50

	// Two claims are related, and lend each other weight, when they share this
	// many terms and are this alike.
	relatedTerms    = 3
	relatedLikeness = 0.3
	// echoWeight is the gain for each doubling of a claim's related claims.
	echoWeight = 0.15
	// crowding is what an agent's claim keeps of its worth for each better one from the same
	// session, and overlap what it keeps when a related one is already shown.
	crowding = 0.88
	overlap  = 0.7
	// revision is what a revised claim keeps, and contest what a contested one does.
	contest  = 0.5
	revision = 0.9
	// A claim longer than plainLength bytes takes room from others, and pays for it at this power.
	plainLength = 120
	lengthCost  = 0.4
)

// A policy says how a query values its claims.
type policy struct {
	// floor is the least weight, with repetition, that is shown.
	floor float64
	// A claim loses up to the share decay of its worth as it ages, half of that in halfLife.
	decay    float64
	halfLife time.Duration
	// scale, if set, multiplies a claim's weight when entries are chosen.
	scale func(*claim) float64
}

// ledger holds the claims of a query, and settles what repeats and what replaces what.
type ledger struct {
	Claims []*claim
	Gone   tombstones `json:",omitempty"`
	// Now is the time of the newest claim.
	Now time.Time `json:",omitzero"`
}

// add enters a claim. Of two that conflict, the later by its own time stays.
func (l *ledger) add(c *claim, p policy) {
	l.Now = latest(l.Now, c.Last)
	var same, overruler *claim
	var overruled, related []*claim
	m := c.meaning()
	for _, old := range l.Claims {
		was := old.meaning()
		shared := m.terms.Shared(was.terms)
		switch apart := old.Rows[0] != c.Rows[0]; {
		case shared == 0 && len(m.terms) > 0:
		case apart && !c.Last.Before(old.Last) && c.overrules(old):
			overruled = append(overruled, old)
		case apart && c.Last.Before(old.Last) && old.overrules(c):
			overruler = old
		case same == nil && c.repeats(old):
			same = old
		case shared < relatedTerms:
		case apart && !c.Last.Before(old.Last) && c.contests(old):
			old.Contested = true
		case apart && c.Last.Before(old.Last) && old.contests(c):
			c.Contested = true
		case !areRelated(m.terms, was.terms):
		case old.Recent[0] != c.Recent[0]:
			related = append(related, old)
		case apart && !old.Firm && !c.Last.Before(old.Last):
			old.Revised = true
		}
	}
	if len(m.stance.Values) > 0 && len(overruled) > 1 {
		// "The port is now 5000" speaks of one port: the last one mentioned.
		overruled = []*claim{slices.MaxFunc(overruled, func(a, b *claim) int { return a.Last.Compare(b.Last) })}
	}
	for _, old := range overruled {
		c.supersede(old)
	}
	l.remove(func(old *claim) bool { return slices.Contains(overruled, old) })
	switch {
	case same != nil:
		same.merge(c)
	case overruler != nil:
		overruler.supersede(c)
	default:
		for _, old := range related {
			old.Echoes++
		}
		c.Echoes = len(related)
		l.Claims = append(l.Claims, c)
	}
	if len(l.Claims) >= ledgerSize+ledgerSlack {
		l.Claims = slices.Clip(l.ranked(p)[:ledgerSize])
	}
}

func (l *ledger) remove(gone func(*claim) bool) { l.Claims = slices.DeleteFunc(l.Claims, gone) }

// strength is a claim's weight with all that bears it out.
func (c *claim) strength() float64 {
	return c.Weight * c.repetition() * (1 + echoWeight*math.Log2(1+float64(c.Echoes)))
}

// worth is a claim's rank. What a person said in several sessions does not age.
func (l *ledger) worth(c *claim, p policy) float64 {
	worth := c.strength()
	if c.Sessions > 1 && c.Firm {
		return worth
	}
	if c.Contested {
		worth *= contest
	}
	if c.Revised {
		worth *= revision
	}
	if terms := len(c.meaning().terms); !c.Firm && terms < prose.TellingTerms {
		worth *= math.Sqrt(float64(terms) / prose.TellingTerms)
	}
	if len(c.Text) > plainLength {
		worth *= math.Pow(plainLength/float64(len(c.Text)), lengthCost)
	}
	return worth * (1 - p.decay*(1-c.freshness(l.Now, p.halfLife)))
}

// ranked returns the claims, the worthiest first, and of equals the latest.
func (l *ledger) ranked(p policy) []*claim {
	worth := make(map[*claim]float64, len(l.Claims))
	for _, c := range l.Claims {
		worth[c] = l.worth(c, p)
	}
	return slices.SortedStableFunc(slices.Values(l.Claims), func(a, b *claim) int {
		return cmp.Or(cmp.Compare(worth[b], worth[a]), b.Last.Compare(a.Last))
	})
}

// choose returns the entries to show. Each one chosen marks down those like it
// and those of its session, so that one long discussion cannot fill a memory.
func (l *ledger) choose(p policy, room int) []memory.Entry {
	type candidate struct {
		*claim
		worth float64
	}
	var pool []candidate
	for _, c := range slices.Backward(l.Claims) {
		scale := 1.0
		if p.scale != nil {
			scale = p.scale(c)
		}
		if scale*c.strength() >= p.floor && !l.Gone.retires(c) {
			pool = append(pool, candidate{c, scale * l.worth(c, p)})
		}
	}
	var entries []memory.Entry
	for room > 0 && len(pool) > 0 {
		best := 0
		for i := range pool {
			if pool[i].worth > pool[best].worth {
				best = i
			}
		}
		chosen := pool[best]
		pool = slices.Delete(pool, best, best+1)
		entries = append(entries, chosen.asEntry())
		room -= utf8.RuneCountInString(chosen.Text)
		pool = slices.DeleteFunc(pool, func(c candidate) bool { return c.retells(chosen.claim) })
		for i := range pool {
			if pool[i].Sessions > 1 && pool[i].Firm {
				continue
			}
			if !pool[i].Firm && pool[i].Recent[0] == chosen.Recent[0] {
				pool[i].worth *= crowding
			}
			if areRelated(pool[i].meaning().terms, chosen.meaning().terms) {
				pool[i].worth *= overlap
			}
		}
	}
	return entries
}

func areRelated(a, b prose.Terms) bool {
	return a.Shared(b) >= relatedTerms && a.Likeness(b) >= relatedLikeness
}
