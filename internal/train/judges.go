package main

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
)

// foldCount is how many groups the projects are dealt into.
const foldCount = 4

// folds deals the projects into groups. Those of one author stay together, since they share their habits.
func folds(projects []*project) [][]*project {
	groups, places := make([][]*project, foldCount), map[string]int{}
	for _, p := range projects {
		if _, ok := places[p.author]; !ok {
			places[p.author] = len(places) % foldCount
		}
		groups[places[p.author]] = append(groups[places[p.author]], p)
	}
	return groups
}

// fit trains the scorer and the judges. The judges must learn how far to trust the scorer on
// a project that it has not seen, so each project is scored for them by one fitted without it.
func fit(projects []*project, examples *project) (prose.Scorer, *ledger.Judges) {
	var lasts, worth []sample
	for _, fold := range folds(projects) {
		scorer := fitScorer(append(lists.Without(projects, fold), examples))
		for _, p := range fold {
			l, w := p.samples(scorer)
			lasts, worth = append(lasts, l...), append(worth, w...)
		}
	}
	return fitScorer(append(slices.Clone(projects), examples)), &ledger.Judges{Lasts: boost(lasts), Worth: boost(worth)}
}

// signsSum returns a checksum of all that the judges see of the projects. It shows, without
// training again, whether rows are still read, split and weighed as they were for the weights.
func signsSum(projects []*project, scorer prose.Scorer) string {
	sum := sha256.New()
	for _, p := range projects {
		lasts, _ := p.samples(scorer)
		for _, s := range lasts {
			sum.Write(s.signs[:])
		}
	}
	return fmt.Sprintf("%x\n", sum.Sum(nil))
}

// samples scores a project, reads it into a ledger of each class, and labels the statements for the two judges.
func (p *project) samples(scorer prose.Scorer) (lasts, worth []sample) {
	for _, m := range p.messages {
		scorer.Score(m)
	}
	for class := range prose.Classes {
		l := ledger.Ledger{Class: class, Limit: ledger.Kept}
		for i := range p.rows {
			l.Read(&p.rows[i], p.messages[p.rows[i].SHA])
		}
		for _, r := range l.Rank(nil, nil) {
			if r.Class != class {
				continue
			}
			s := p.labelled[spot{r.Row, r.Index}]
			if s == nil {
				s = &sentence{}
			}
			lasts = append(lasts, sample{r.Signs, s.lastsInContext()})
			if !r.Unfit {
				worth = append(worth, sample{r.Signs, s.worth()})
			}
		}
	}
	return lasts, worth
}

// lastsInContext is the target of the first judge. What the labeller never saw counts for little.
func (s *sentence) lastsInContext() target {
	t := is(s.fact.stands())
	switch {
	case s.targets[prose.Lasts].weight == 0:
		t.weight = 0.3
	case s.fact != nil && !s.fact.stands():
		t.weight = 2
	case !s.alone:
		t.value *= 0.7
	}
	return t
}

// worth is the target of the second. It is highest where all agree: the labeller, who read the
// whole history, the verdict on the sentence alone, and the reading of it in its context.
func (s *sentence) worth() target {
	t, wanted := is(false), s.targets[prose.Wanted].value
	switch {
	case s.fact == nil:
		if t.value = wanted * 0.15; s.targets[prose.Wanted].weight == 0 {
			t.weight = 0.3
		}
	case !s.fact.stands():
	case s.fact.Grade < 2:
		t.value = 0.02 + float32(0.4*wanted)
	case s.verdict != nil && s.verdict.kind == "habit":
		t.value = 1
	default:
		t.value = min(0.4, 0.08+float32(0.5*wanted)) + 0.25 + float32(0.35*s.targets[prose.Alone].value)
	}
	if s.reading != "" {
		t.value = (t.value + s.reading.value()) / 2
	} else {
		t.value *= 0.6 // it was not among the likeliest
	}
	t.weight /= float32(math.Sqrt(float64(max(1, s.copies))))
	return t
}
