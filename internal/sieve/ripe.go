package sieve

import (
	"slices"
	"time"
)

// How many lasting things are to be expected in the rows, by the sum of the chances.
const (
	// With fewer than leastPromise they are dull.
	leastPromise = 0.5
	// ripePromise is worth a round of calls, and so is overduePromise once it has waited for patience.
	ripePromise, overduePromise = 24, 3
	patience                    = 14 * 24 * time.Hour
)

// Dull reports whether there is likely nothing in the rows that lasts.
func (s *Sieve) Dull() bool { return s.promise(time.Time{}) < leastPromise }

// Ripe reports whether the rows hold enough to be worth a round of calls to a model.
func (s *Sieve) Ripe() bool {
	if len(s.messages) == 0 {
		return false
	}
	newest := s.messages[len(s.messages)-1].time
	return s.promise(time.Time{}) >= ripePromise || !newest.IsZero() && s.promise(newest.Add(-patience)) >= overduePromise
}

// promise returns how many lasting things are to be expected among those that
// pass, or with a time only among those that were said before it.
func (s *Sieve) promise(before time.Time) (sum float64) {
	for _, p := range slices.Concat(s.pass()[:]...) {
		if before.IsZero() || !p.time.IsZero() && p.time.Before(before) {
			sum += float64(p.chance)
		}
	}
	return sum
}
