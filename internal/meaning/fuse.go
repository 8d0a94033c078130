package meaning

import "math"

// related is the least closeness at which a text that has no word of the query is a match.
const related = 0.25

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
}

// Score says how likely the text is to be what the query is after, and is zero if
// the two have nothing in common. It is the square root of the odds, which
// spreads about as widely as scores by words do.
func (s Signals) Score() float64 {
	if s.Words == 0 && s.Closeness < related {
		return 0
	}
	return math.Exp(s.logOdds() / 2)
}

// logOdds is a logistic regression; docs/figures.md says what it was fitted on.
// Those questions name no identifiers and are not answered by tools, so the
// weight of Names, and the guess for a text with no vector, were chosen.
func (s Signals) logOdds() float64 {
	if !s.Embedded() {
		s.Closeness = float32(0.1 + 0.3*s.Coverage)
		s.Around, s.Prior = s.Closeness, ordinaryPrior
	}
	return float64(s.promise()) + 3.5*float64(s.Around) +
		2.4*min(s.Words, 1.5) + 1.45*s.Rank + when(s.Names, 5) +
		0.25*math.Log(float64(min(s.Chars, 600)+20)) +
		when(s.Asks, -0.6) + when(s.Labelled, 1.7) + when(s.Dated, 3.5)
}

// promise is the part of the log odds that tells a row's passages apart.
func (m Match) promise() float32 { return 6.8*m.Closeness + 0.14*m.Prior }

func when(holds bool, weight float64) float64 {
	if holds {
		return weight
	}
	return 0
}
