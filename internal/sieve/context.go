package sieve

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mem-engine/mem/internal/prose"
)

const (
	// leastAlone is the least chance of making sense alone with which a sentence is sent alone.
	leastAlone = 0.3
	// meritForContext is the least merit for which a sentence is worth its context. Open work always is.
	meritForContext = 0.25
	// longestContext is the characters at which a sentence is cut that is only there to explain another.
	longestContext = 140
)

// contextOf returns what is needed to understand a sentence: what it follows or
// answers, how a request ended, and a later word that may overturn it.
func (s *Sieve) contextOf(p pick, class prose.Class) (context []pick) {
	one := p.sentence
	if one == nil || p.merit < meritForContext && class != prose.OpenWork {
		return nil
	}
	var needed []*sentence
	if !one.alone {
		needed = append(needed, one.antecedent())
	}
	if one.voice == prose.User && (class == prose.OpenWork || class == prose.Decision && one.asks) {
		needed = append(needed, one.ending())
	}
	if class != prose.Rule {
		needed = append(needed, s.lastWord(one.about, func(later *sentence) bool {
			return later.place > one.place && (later.revises || class == prose.OpenWork)
		}))
	}
	for _, other := range needed {
		if other != nil && other.span != (span{}) {
			context = append(context, other.cutTo(longestContext))
		}
	}
	return context
}

// antecedent returns what a sentence leans on: the one before it, or else the
// agent's proposal that a user answers, or the request that an agent does.
func (one *sentence) antecedent() *sentence {
	if !one.opens && one.index > 0 {
		return one.sentences[one.index-1]
	}
	before := one.previous
	for before != nil && (before.voice == prose.User) == (one.voice == prose.User) {
		before = before.previous
	}
	switch {
	case before == nil || len(before.sentences) == 0:
		return nil
	case one.voice != prose.User:
		return before.sentences[0]
	}
	// Of the agent's sentences, the one that the user takes up, or else its last question, or its last.
	best := before.sentences[0]
	for _, other := range before.sentences {
		if more := other.about.Shared(one.about) - best.about.Shared(one.about); more > 0 || more == 0 && (other.asks || !best.asks) {
			best = other
		}
	}
	return best
}

// ending returns the start of the agent's last message before the user spoke again.
func (m *message) ending() *sentence {
	var last *message
	for next := m.next; next != nil && (next.voice != prose.User || last == nil); next = next.next {
		if next.voice != prose.User && len(next.sentences) > 0 {
			last = next
		}
	}
	if last == nil {
		return nil
	}
	// "Done." says less than what follows it.
	return last.sentences[max(slices.IndexFunc(last.sentences, func(one *sentence) bool { return len(one.about) > 2 }), 0)]
}

// lastWord returns the eligible sentence that has most of the terms, if one has
// half of them. Rare terms count for more, and of equals the latest wins.
func (s *Sieve) lastWord(about prose.Terms, eligible func(*sentence) bool) (best *sentence) {
	total, shares := 0, map[*sentence]int{}
	for _, term := range about {
		weight := bits.Len(uint((len(s.messages) + 64) / (len(s.uses[term]) + 1)))
		total += weight
		for _, other := range s.uses[term] {
			if eligible(other) {
				shares[other] += weight
			}
		}
	}
	for other, share := range shares {
		if 2*share < total || about.Shared(other.about) < min(3, len(about)) {
			continue
		}
		if best == nil || cmp.Or(share-shares[best], other.place-best.place, other.index-best.index) > 0 {
			best = other
		}
	}
	return best
}
