package meaning

import "math"

// related is the least closeness at which a text that has no word of the query is a match.
const related = 0.25

// slightPrior is the prior of small talk. One that is lower still says no more against a passage.
const slightPrior = -3

// PlainMatch is the share of a query's words at which a text matches by them, and not by meaning.
const PlainMatch = 0.75

// Signals are what is known of a text beside a query.
type Signals struct {
	// Match is zero for a text that has no vector.
	Match
	// Words is the text's score by words, as a share of the score for having them all.
	Words float64
	// Rank is that score as a share of the best row's.
	Rank float64
	// Coverage is the share of the query's words that the text has.
	Coverage float64
	// Paraphrase is what [Query.Paraphrase] gives, or else the coverage.
	Paraphrase float64
	// Overlap is what [Query.Overlap] gives.
	Overlap float64
	// Chars is the length of the text.
	Chars int
	// Asks says that it ends on a question.
	Asks bool
	// Labelled says that it starts with a word of the query and a colon, as with a speaker or a commit's scope.
	Labelled bool
	// Names says that it has the identifiers and paths of the query, as they were typed.
	Names bool
	// Dated says that it is from a day that the query names.
	Dated bool
	// Cited says that an entry of the memory rests on it.
	Cited bool
	// Entry says that it is an entry of the memory.
	Entry bool
}

// Score says how likely the text is to be what the query is after, and is zero if
// the two have nothing in common. It is a root of the odds, which
// spreads about as widely as scores by words do.
func (s Signals) Score() float64 {
	if s.Words == 0 && s.Closeness < related {
		return 0
	}
	return math.Exp(s.logOdds() / 2.5)
}

// logOdds is a linear model; docs/figures.md says what it was fitted on. Those
// questions name no identifiers and are not answered by tools, so the weight of
// Names, and what concerns a text with no vector, were chosen.
func (s Signals) logOdds() float64 {
	// A few of the query's words turn up anywhere, but nearly all of them seldom by chance.
	whole := s.Coverage * s.Coverage * s.Coverage
	byWords := 3*min(s.Words, 1.5) + 0.4*s.Rank + 1.3*whole + when(s.Names, 12) + when(s.Labelled, 2.3)
	if !s.Embedded() {
		s.Closeness = float32(0.1 + 0.3*s.Coverage)
		s.Around, s.Prior = s.Closeness, ordinaryPrior
		s.Overlap = s.Coverage * float64(usualWord*s.Closeness)
		byWords += 3*whole - 1 // They are all that it can be found by.
	}
	if s.Entry && s.Coverage >= PlainMatch {
		// It is short and was chosen, so its having the query's words is no accident, and nothing around it could say more.
		s.Overlap, s.Second, s.Cited = 0, s.Closeness, true
	}
	// Shared words make a passage close too, and Overlap keeps them from counting twice.
	byMeaning := float64(s.promise()+3*s.Second+5.55*s.Around) + 4.2*s.Paraphrase - 16.6*s.Overlap
	// A long text has more passages that may be close by chance.
	itself := when(s.Cited, 0.6) + when(s.Asks, -0.35) - 0.93*math.Log(float64(s.Chars+200))
	return byMeaning + byWords + itself + when(s.Dated, 4.1)
}

// promise is the part of the log odds that tells a row's passages apart.
func (m Match) promise() float32 { return 8.2*m.Closeness + 0.39*max(m.Prior, slightPrior) }

func when(holds bool, weight float64) float64 {
	if holds {
		return weight
	}
	return 0
}
