package ledger

import (
	"cmp"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
)

const (
	// templateSessions is how many sessions must have a passage word for word, among the same
	// neighbours, for it to be a template's.
	templateSessions = 3
	// halfGrown is the number of messages at which a history is half as young.
	halfGrown = 100
	// ofTheMoment is what a statement keeps of its worth if it is tied to when it was said.
	ofTheMoment = 0.55
	// crowding is what a statement keeps of its worth for each one chosen from its message.
	crowding = 0.7
	// retelling is the likeness from which two statements say the same.
	retelling = 0.36
)

// Ranked is a statement as its history bears it out.
type Ranked struct {
	*Statement
	// Lasts is the chance that it says something lasting. Worth, from 0 to 1, is how
	// much every session would gain from it as it stands.
	Lasts, Worth float32
	// Template marks what a host, a template or a paste repeats.
	Template bool
	Peers    []Peer
}

// Rank judges the statements, and returns them in the ledger's order. With no
// judges, each is worth its Weight. If matters is not nil, the statements that
// it refuses are only there to be the peers of others, and are worth nothing.
func (l *Ledger) Rank(judges *Judges, matters func(*Statement) bool) []Ranked {
	ranked, templates := make([]Ranked, len(l.Statements)), l.templates()
	for i, s := range l.Statements {
		ranked[i] = Ranked{Statement: s, Template: s.Setting != 0 && templates[s.Text]}
	}
	l.compare(matters, func(i int, peers []Peer) {
		r, s := &ranked[i], l.Statements[i]
		l.signPeers(s, peers)
		r.Lasts, r.Worth, r.Peers = s.Weight, s.Weight, slices.Clone(peers)
		if judges != nil && s.Weight == 0 {
			r.Lasts, r.Worth = judges.Lasts.Chance(&s.Signs), judges.Worth.Chance(&s.Signs)
			if s.Signs[signMoment] > 0 {
				r.Worth *= ofTheMoment
			}
			r.Worth = max(r.Worth, l.Unaided(s.Wanted()))
		}
		if s.Sure { // it goes first, and of such the most repeated
			r.Lasts, r.Worth = 1, 1+float32(s.Signs[signSame])
		}
	})
	return ranked
}

// templates returns the sentences that several sessions have among the same neighbours. Another
// form of the template has them among others.
func (l *Ledger) templates() map[string]bool {
	settings := map[uint32][]SessionID{}
	for _, s := range l.Statements {
		if s.Setting != 0 {
			settings[s.Setting] = lists.AppendNew(settings[s.Setting], s.Session)
		}
	}
	repeated := map[string]bool{}
	for _, s := range l.Statements {
		if len(settings[s.Setting]) >= templateSessions {
			repeated[s.Text] = true
		}
	}
	return repeated
}

// Unaided returns the worth of a statement that nothing bears out, from the chance that the
// scorer gives it. What is said once and well needs no more, least of all in a young history.
func (l *Ledger) Unaided(wanted float32) float32 {
	cubed := float32(wanted * wanted * wanted)
	return max(cubed*cubed, wanted*l.youth())
}

// youth falls from 1 towards 0 as the history grows.
func (l *Ledger) youth() float32 { return halfGrown / float32(halfGrown+l.Messages) }

// Chosen is a statement that stands for those that say the same.
type Chosen struct {
	Ranked
	// Repeats are the others, the likest first.
	Repeats []*Statement
}

// Sessions counts the sessions that say it, or only those in which a person does.
func (c Chosen) Sessions(typed bool) int {
	sessions := map[SessionID]bool{c.Session: true}
	for _, s := range c.Repeats {
		if s.Typed() || !typed {
			sessions[s.Session] = true
		}
	}
	return len(sessions)
}

// Choose returns the statements to show, the best first, until take says that it has enough. The
// merit of a statement is zero if it is not to be shown. Each one chosen marks down those like it.
func (l *Ledger) Choose(ranked []Ranked, merit func(Ranked) float32, take func(c Chosen, merit float32) bool) {
	merits := make([]float32, len(ranked))
	for i, r := range ranked {
		if !r.Unfit && !r.Template {
			merits[i] = merit(r)
		}
	}
	for len(merits) > 0 {
		best := 0
		for i, m := range merits {
			if m > merits[best] || m == merits[best] && ranked[i].N > ranked[best].N {
				best = i
			}
		}
		left := merits[best]
		if left <= 0 {
			return
		}
		best = wordingOf(best, ranked, merits)
		c := Chosen{Ranked: ranked[best]}
		merits[best] = 0
		if l.Removed.outlived(c.Statement) {
			continue
		}
		slices.SortFunc(c.Peers, func(a, b Peer) int { return cmp.Or(cmp.Compare(b.Likeness, a.Likeness), cmp.Compare(a.At, b.At)) })
		for _, peer := range c.Peers {
			other := ranked[peer.At]
			switch repeats, kept := c.covers(other.Statement, peer.Likeness); {
			case repeats && !other.Template:
				c.Repeats, merits[peer.At] = append(c.Repeats, other.Statement), 0
			default:
				merits[peer.At] *= kept
			}
		}
		for i, other := range ranked {
			if other.N == c.N && other.Voice != prose.User && other.Weight == 0 {
				merits[i] *= crowding
			}
		}
		if !take(c, left) {
			return
		}
	}
}

// wordingOf returns the statement by which the i-th is shown: an order that says all that
// it does and more, or else the first that has the same words, so that an entry keeps its id.
func wordingOf(i int, ranked []Ranked, merits []float32) int {
	for _, peer := range ranked[i].Peers {
		s, other := ranked[i], ranked[peer.At]
		fuller := other.Sure && len(other.terms) > len(s.terms)
		earlier := other.N < s.N && other.Typed() && other.Sure == s.Sure && other.Worth > s.Worth/2 && len(other.terms) == len(s.terms)
		if merits[peer.At] > 0 && (fuller || earlier) && other.includes(s.Statement) {
			i = int(peer.At)
		}
	}
	return i
}

// covers reports whether another statement only repeats this one, and if not, what it
// keeps of its worth beside it.
func (s *Statement) covers(other *Statement, likeness float32) (repeats bool, kept float32) {
	if s.Session == other.Session && other.Voice != prose.User {
		likeness *= 1.4 // a session tells one story several times over
	}
	switch {
	case s.Scope != other.Scope:
		return false, 1
	case s.Text == other.Text:
		return true, 0
	case s.Answers() && other.Answers() && !prose.AnswersAlike(s.Text, other.Text):
		return false, 1
	case other.Sure || other.Weight > 0:
		return s.includes(other), 1 // a single word may be the point of an order
	case s.Meaning().Naming != other.Meaning().Naming && s.Typed():
		return false, 1
	case s.Typed() && other.Typed() && s.terms.DiffersByOne(other.terms) && min(s.Signs[signWanted], other.Signs[signWanted]) > ofOdds(0):
		return false, 1
	case likeness >= retelling:
		return !s.Meaning().Differs(other.Meaning().Stance), 0.25
	}
	share := float32(likeness / retelling)
	return false, 1 - float32(share*share*0.75)
}

// includes reports whether the statement says all that another does.
func (s *Statement) includes(other *Statement) bool {
	a, b := s.Meaning(), other.Meaning()
	return s.Scope == other.Scope && other.terms.Within(s.terms) && !a.Differs(b.Stance) && (a.Naming == b.Naming || b.Naming.Of == 0)
}
