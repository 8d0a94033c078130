package extractive

import (
	"cmp"
	"slices"

	"github.com/mem-engine/mem/internal/prose"
)

// A sentence's weight is a sum of named parts, each a constant beside the query that uses it.
// The scale is the same for rules, decisions, pitfalls and open work: 2 is just worth showing.

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// bonus returns the weight if the condition holds, else zero.
func bonus(condition bool, weight float64) float64 { return weight * float64(btoi(condition)) }

// weighed is a quote with its weight.
type weighed struct {
	prose.Sentence
	weight float64
}

// best returns the n heaviest quotes, of equals the first.
func best(quotes []weighed, n int) []weighed {
	slices.SortStableFunc(quotes, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	return quotes[:min(n, len(quotes))]
}
