package ledger

import (
	"math"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/steady"
)

// Degrees of likeness, which is the cosine of two statements' terms, each weighted by its rarity.
const (
	faint = 0.1
	loose = 0.18
	near  = 0.3
	same  = 0.6
)

const (
	// unseen is how many more statements a ledger supposes there are, so that no term is common in a small one.
	unseen = 150
	// vagueness is added to a statement's length, so that two of a word each are not the same.
	vagueness = 40
	// selfWeight is what a statement counts for in the means of those like it.
	selfWeight = 0.15
)

// Peer is a statement that is like another.
type Peer struct {
	// At is its place in [Ledger.Statements].
	At       int32
	Likeness float32
}

// posting lists the statements that have a term, each in the low half of a number.
type posting struct {
	uses   []uint64
	weight float32
}

// compare sets the signs of echoes in the statements that matter, or in all if matters is nil. It calls
// each, unless that is nil, with the place of every such statement and its peers, which are only lent.
func (l *Ledger) compare(matters func(*Statement) bool, each func(i int, peers []Peer)) {
	all := l.Statements
	chances := make([]float32, len(all))
	for i, s := range all {
		chances[i] = steady.Logistic(oddsOf(s.Signs[signLasts]))
	}
	postings, lengths := l.index(chances)
	products := make([]float32, len(all))
	// These are filled without a branch, since none could be predicted: an item is always written, and kept by counting it.
	touched, found := make([]int32, len(all)+1), make([]Peer, len(all))
	for i, s := range all {
		if matters != nil && !matters(s) {
			continue
		}
		n, alike := 0, 0
		for _, p := range postings[i] {
			weight := p.weight
			for _, use := range p.uses {
				j := int32(use)
				touched[n] = j
				n += int(ofBool(products[j] == 0))
				products[j] += weight
			}
		}
		products[i] = 0 // it is no peer of its own
		for _, j := range touched[:n] {
			likeness := products[j] / (lengths[i] * lengths[j])
			found[alike], products[j] = Peer{j, likeness}, 0
			alike += int(ofBool(likeness >= faint))
		}
		l.signEchoes(s, found[:alike], chances)
		if each != nil {
			each(i, found[:alike])
		}
	}
}

// index returns the postings of each statement's shared terms, and the length of each
// statement. It sets the signs that come from single terms.
func (l *Ledger) index(chances []float32) (postings [][]*posting, lengths []float32) {
	all := l.Statements
	count := 0
	for _, s := range all {
		count += len(s.terms)
	}
	uses, room := make([]uint64, 0, count), make([]*posting, count)
	postings, lengths = make([][]*posting, len(all)), make([]float32, len(all))
	for i, s := range all {
		postings[i], room = room[:0], room[len(s.terms):]
		for _, term := range s.terms {
			uses = append(uses, uint64(term)<<32|uint64(i))
		}
	}
	slices.Sort(uses)
	heat, spread := make([]float32, len(all)), make([]float32, len(all))
	for len(uses) > 0 {
		n, sessions, sum := 0, 0, float32(0)
		for ; n < len(uses) && uses[n]>>32 == uses[0]>>32; n++ {
			sum += chances[uint32(uses[n])]
			if n == 0 || all[uint32(uses[n])].Session != all[uint32(uses[n-1])].Session {
				sessions++
			}
		}
		rarity := float32(steady.Log2(float64(len(all)+unseen) / float64(n+2)))
		p, width := &posting{uses[:n], float32(rarity * rarity)}, float32(steady.Log2(float64(sessions)))
		for _, use := range p.uses {
			i := uint32(use)
			lengths[i] += p.weight
			heat[i] += p.weight * (sum - chances[i] + 0.3) / float32(n+1)
			spread[i] += float32(p.weight * width)
			if n > 1 {
				postings[i] = append(postings[i], p)
			}
		}
		uses = uses[n:]
	}
	for i, s := range all {
		total := max(lengths[i], 1)
		s.Signs[signRarity] = clamp(total / float32(max(1, len(s.terms))) * 4)
		s.Signs[signHeat], s.Signs[signSpread] = clamp(heat[i]/total*512), clamp(spread[i]/total*48)
		lengths[i] = float32(math.Sqrt(float64(total + vagueness)))
	}
	return postings, lengths
}

// echo is the most that another session says like a statement.
type echo struct {
	session                  SessionID
	likeness, weight         float32
	userLikeness, userWeight float32
	later                    bool
}

// signEchoes sets the signs that say who else said the like, and when.
func (l *Ledger) signEchoes(s *Statement, peers []Peer, chances []float32) {
	var nearby, nearbyBest, nearbyLater, nearbyOther float32
	var span time.Duration
	echoes := make([]echo, 0, 32)
	for _, peer := range peers {
		t, like := l.Statements[peer.At], peer.Likeness
		weight := float32(like * like * chances[peer.At])
		switch {
		case t.N == s.N:
		case t.Session == s.Session:
			nearby, nearbyBest = nearby+weight, max(nearbyBest, like)
			if t.N > s.N {
				nearbyLater += weight
			}
			if (t.Voice == prose.User) != (s.Voice == prose.User) {
				nearbyOther = max(nearbyOther, like*chances[peer.At])
			}
		case t.Setting == 0 || t.Setting != s.Setting: // a template bears nothing out
			at := slices.IndexFunc(echoes, func(e echo) bool { return e.session == t.Session })
			if at < 0 {
				at, echoes = len(echoes), append(echoes, echo{session: t.Session, later: t.N > s.N})
			}
			if like > near {
				span = max(span, t.Time.Sub(s.Time).Abs())
			}
			e := &echoes[at]
			if e.likeness, e.weight = max(e.likeness, like), max(e.weight, weight); t.Typed() {
				e.userLikeness, e.userWeight = max(e.userLikeness, like), max(e.userWeight, weight)
			}
		}
	}
	g := &s.Signs
	g[signNear], g[signNearLater], g[signNearOther] = ofAmount(16*nearby), ofAmount(16*nearbyLater), ofAmount(64*nearbyOther)
	g[signNearBest] = clamp(255 * nearbyBest)

	var all, best, later, user float32
	for _, e := range echoes {
		all, best, user = all+e.weight, max(best, e.likeness), user+e.userWeight
		if e.later {
			later += e.weight
		}
	}
	count := func(counts func(echo) bool) uint8 {
		n := 0
		for _, e := range echoes {
			n += int(ofBool(counts(e)))
		}
		return ofCount(n)
	}
	g[signEcho], g[signLaterEcho], g[signUserEcho], g[signEchoBest] = ofAmount(16*all), ofAmount(16*later), ofAmount(16*user), clamp(255*best)
	g[signLoose] = count(func(e echo) bool { return e.likeness > loose })
	g[signClose] = count(func(e echo) bool { return e.likeness > near })
	g[signSame] = count(func(e echo) bool { return e.likeness > same })
	g[signUserLoose] = count(func(e echo) bool { return e.userLikeness > loose })
	g[signUserClose] = count(func(e echo) bool { return e.userLikeness > near })

	own := l.Sessions[s.Session]
	g[signEditsLater], g[signTurnsLater] = ofCount(own.Edits-s.Edits), ofCount(own.Turns-s.Turn)
	g[signHistory], g[signSpan] = ofCount(len(l.Sessions)), ofCount(int(span/sitting))
	g[signAge] = ofCount(255 * (l.Messages - s.N) / (l.Messages + unseen))
}

// signPeers sets the signs that say how the statements like this one were scored.
func (l *Ledger) signPeers(s *Statement, peers []Peer) {
	for i, own := range [...]int{signLasts, signWanted, signVital, signRule, signPitfall} {
		total, sum := float32(selfWeight), float32(selfWeight*float32(s.Signs[own]))
		for _, peer := range peers {
			weight := float32(peer.Likeness * peer.Likeness)
			total, sum = total+weight, sum+float32(weight*float32(l.Statements[peer.At].Signs[own]))
		}
		s.Signs[signPeers+i] = clamp(sum / total)
	}
	var best uint8
	for _, peer := range peers {
		if peer.Likeness > near {
			best = max(best, l.Statements[peer.At].Signs[signWanted])
		}
	}
	s.Signs[signLead] = ofCount(128 + int(s.Signs[signWanted]) - int(best))
}
