package sieve

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// leastMerit is, for each class, the least merit with which a sentence passes.
// Most of what looks like open work was done at once.
var leastMerit = [prose.Classes]float32{prose.Rule: 0.045, prose.Decision: 0.025, prose.Pitfall: 0.03, prose.OpenWork: 0.08}

const (
	// meritForTwo is the merit with which a sentence passes for a class that is not its best.
	meritForTwo = 0.3
	// mayBeRule is the chance of being a rule from which a user's sentence is read as one.
	mayBeRule = 0.15
	// unjudgedChance is what a message counts for when it cannot be judged.
	unjudgedChance = 0.05

	// In characters: where a long sentence is cut, and the longest message of a user's that passes unjudged.
	longestSentence = 280
	shortMessage    = 200
)

// pick is a piece of a message that passes.
type pick struct {
	*message
	span span
	// sentence is nil for a whole message.
	sentence *sentence
	// chance is that of its lasting, and merit that chance raised by its worth.
	chance, merit float32
	// repeats counts the sessions that say the same.
	repeats int
	// sure says that it passes however little room there is.
	sure bool
	// typed says that it is in a person's own words.
	typed bool
}

// pass returns what passes for each class, the best first.
func (s *Sieve) pass() *[prose.Classes][]pick {
	if s.passing != nil {
		return s.passing
	}
	s.passing = new([prose.Classes][]pick)
	for class := range prose.Classes {
		s.passing[class] = s.judged(class)
	}
	s.keepBestClass()
	s.gatherRules()
	s.passDeferred()
	s.passUnjudged()
	for _, picks := range s.passing {
		slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Compare(b.merit, a.merit) })
	}
	return s.passing
}

// judged returns the unread sentences of a class that may last, with one standing for all that say the same.
func (s *Sieve) judged(class prose.Class) (picks []pick) {
	l := &s.ledgers[class]
	ranked := l.Rank(ledger.Trained(), nil)
	for i := range ranked {
		// A model is given what these lean on, and can tell a template from a habit.
		ranked[i].Unfit, ranked[i].Template = false, false
	}
	merit := func(r ledger.Ranked) float32 {
		m := s.byRow[r.Row]
		if m == nil || m.sentences[r.Index].span == (span{}) || slices.Contains(m.unjudgedFor(), class) {
			return 0
		}
		if class == prose.Rule && !r.Typed() {
			return 0 // nobody else can set one
		}
		return m.sentences[r.Index].merit(r, class)
	}
	l.Choose(ranked, merit, func(c ledger.Chosen, merit float32) bool {
		if merit < leastMerit[class] {
			return false
		}
		p := s.byRow[c.Row].sentences[c.Index].cutTo(longestSentence)
		p.chance, p.merit, p.sure, p.typed = min(c.Lasts, merit), merit, c.Sure, c.Typed()
		// An agent often says a thing twice by chance.
		if sessions := c.Sessions(class == prose.Rule); sessions > 2 || sessions == 2 && c.Typed() {
			p.repeats = sessions
		}
		picks = append(picks, p)
		return true
	})
	return picks
}

// merit returns the sentence's chance of being a lasting thing of the class, raised
// if every session would gain from it.
func (one *sentence) merit(r ledger.Ranked, class prose.Class) float32 {
	if r.Sure {
		return 1
	}
	chance := r.Lasts
	if one.class != class {
		chance *= one.shares[class]
	}
	// The conversions keep every processor from fusing the operations, which would round otherwise.
	return float32(chance) + float32(0.3*r.Worth)
}

// cutTo returns a pick of the sentence's first characters.
func (one *sentence) cutTo(chars int) pick {
	return pick{message: one.message, sentence: one, span: shortened(one.text, one.span, chars)}
}

// keepBestClass leaves a sentence that passes for several classes with the
// best, and with any other for which it has merit enough.
func (s *Sieve) keepBestClass() {
	best := map[*sentence]float32{}
	for _, p := range slices.Concat(s.passing[:]...) {
		best[p.sentence] = max(best[p.sentence], p.merit)
	}
	for class, picks := range s.passing {
		s.passing[class] = slices.DeleteFunc(picks, func(p pick) bool {
			return p.merit < best[p.sentence] && p.merit < meritForTwo
		})
	}
}

// gatherRules has the user's own choices and warnings read as rules, if they may be. The scorer often
// takes a rule for one of those, and a model sees a habit only if it has all of its wordings.
func (s *Sieve) gatherRules() {
	rules := &s.passing[prose.Rule]
	for _, class := range []prose.Class{prose.Decision, prose.Pitfall} {
		s.passing[class] = slices.DeleteFunc(s.passing[class], func(p pick) bool {
			if !p.typed || p.sentence.shares[prose.Rule] < mayBeRule {
				return false
			}
			if !slices.ContainsFunc(*rules, func(rule pick) bool { return rule.sentence == p.sentence }) {
				*rules = append(*rules, p)
			}
			return p.merit < meritForTwo
		})
	}
}

// unjudgedFor returns the classes for which the whole message passes, whatever the scorer
// says. Notes and documents were put there on purpose, and it cannot judge every language.
func (m *message) unjudgedFor() []prose.Class {
	switch {
	case m.role == memory.RoleNote:
		return []prose.Class{prose.Decision, prose.Pitfall, prose.OpenWork}
	case m.role == memory.RoleDocument:
		return []prose.Class{prose.Decision}
	case !m.known && utf8.RuneCountInString(m.text) <= shortMessage:
		return []prose.Class{prose.Rule, prose.Decision}
	}
	return nil
}

// passUnjudged adds those messages. The latest stands for all that have the same words.
func (s *Sieve) passUnjudged() {
	key := func(m *message) string { return prose.LowerLettersOf(m.text).Text }
	unjudged := slices.DeleteFunc(slices.Clone(s.messages), func(m *message) bool { return m.unjudgedFor() == nil })
	latest, sessions := map[string]*message{}, map[string][]string{}
	for _, m := range unjudged {
		said := key(m)
		if latest[said] = m; !slices.Contains(sessions[said], m.session) {
			sessions[said] = append(sessions[said], m.session)
		}
	}
	for _, m := range unjudged {
		said, classes := key(m), m.unjudgedFor()
		if latest[said] != m {
			continue
		}
		whole := pick{message: m, span: span{0, len(m.text)}, chance: unjudgedChance, sure: true}
		if m.role == memory.RoleNote {
			whole.chance = 1 / float32(len(classes))
		}
		if len(sessions[said]) > 1 {
			whole.repeats = len(sessions[said])
		}
		for _, class := range classes {
			s.passing[class] = append(s.passing[class], whole)
		}
	}
}
