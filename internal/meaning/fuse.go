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
	// Turn says that a person wrote the text, or was meant to read it.
	Turn bool
	// Asks says that it ends on a question.
	Asks bool
	// Opens says that it starts with a word of the query.
	Opens bool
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

// logOdds is a logistic regression. docs/figures.md says what it was fitted on.
func (s Signals) logOdds() float64 {
	if !s.Embedded() { // its words are all there is to go by
		s.Closeness = float32(0.15 + 0.3*s.Coverage)
		s.Around = s.Closeness
	}
	return float64(s.promise()) + 2.8*float64(s.Around) +
		2.2*min(s.Words, 1.5) + 1.1*s.Rank +
		0.5*math.Log(float64(min(s.Chars, 600)+20)) +
		when(s.Turn, 0.5) + when(s.Asks, -0.4) + when(s.Opens, 1) + when(s.Names, 4) + when(s.Dated, 3)
}

// promise is the part of the log odds that tells a row's passages apart.
func (m Match) promise() float32 { return 8*m.Closeness + 0.2*m.Prior }

func when(holds bool, weight float64) float64 {
	if holds {
		return weight
	}
	return 0
}
