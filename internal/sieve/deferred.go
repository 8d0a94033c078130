package sieve

import (
	"cmp"
	"slices"

	"github.com/mem-engine/mem/internal/prose"
)

const (
	// saysDeferred is how many times likelier open work is in a sentence with a word such as "follow-up".
	saysDeferred = 10
	// leastDeferral is what a sentence needs to pass for that alone, and mostDeferred how many do.
	leastDeferral, mostDeferred = 0.05, 28
)

// deferral returns how much a passage sounds like work that is put off.
func deferral(p *prose.Passage) float32 {
	chance := p.Score.Chance(prose.Head(prose.OpenWork)) * p.Score.Chance(prose.Lasts)
	if p.Has(prose.Deferral) {
		return chance * saysDeferred
	}
	return chance
}

// passDeferred adds the sentences that sound most like work put off, each as it was last said.
// The judges think little of any, since most of it was done, but a model can tell.
func (s *Sieve) passDeferred() {
	open := &s.passing[prose.OpenWork]
	said := map[string]bool{}
	for _, p := range *open {
		said[p.text[p.span[0]:p.span[1]]] = true
	}
	var picks []pick
	for _, m := range slices.Backward(s.messages) {
		for _, one := range m.sentences {
			if one.defers < leastDeferral {
				continue
			}
			p := one.cutTo(longestSentence)
			if text := m.text[p.span[0]:p.span[1]]; text != "" && !said[text] {
				p.merit, said[text] = one.defers, true
				picks = append(picks, p)
			}
		}
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(b.merit, a.merit) })
	*open = append(*open, picks[:min(len(picks), mostDeferred)]...)
}
