package sieve

import (
	"slices"
	"time"
)

// How many lasting things are to be expected in the rows, by the sum of the chances.
const (
	// With fewer than leastExpected they are likely to have none.
	leastExpected = 0.5
	// enoughExpected is worth a round of calls, and so is overdueExpected once it has waited for patience.
	enoughExpected, overdueExpected = 24, 3
	patience                        = 14 * 24 * time.Hour
)

// LikelyEmpty reports whether there is likely nothing in the rows that lasts.
func (s *Sieve) LikelyEmpty() bool { return s.expected(time.Time{}) < leastExpected }

// WorthCalls reports whether the rows hold enough to be worth a round of calls to a model.
func (s *Sieve) WorthCalls() bool {
	if len(s.messages) == 0 {
		return false
	}
	newest := s.messages[len(s.messages)-1].time
	return s.expected(time.Time{}) >= enoughExpected || !newest.IsZero() && s.expected(newest.Add(-patience)) >= overdueExpected
}

// expected returns how many lasting things are to be expected among those that
// pass, or with a time only among those that were said before it.
func (s *Sieve) expected(before time.Time) (sum float64) {
	for _, p := range slices.Concat(s.pass()[:]...) {
		if before.IsZero() || !p.time.IsZero() && p.time.Before(before) {
			sum += float64(p.chance)
		}
	}
	return sum
}
