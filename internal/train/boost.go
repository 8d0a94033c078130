package main

import (
	"math"
	"math/rand/v2"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/steady"
)

// How the trees are grown.
const (
	shrinkage = 0.06
	// signShare is the share of the signs that a tree may ask about.
	signShare = 0.3
	// caution is the weight of the belief that a leaf adds nothing.
	caution = 30
)

// sample is a statement with what the trees should say of it.
type sample struct {
	signs ledger.Signs
	target
}

// slope holds sums of the loss's first and second derivatives.
type slope struct{ first, second float32 }

func (s *slope) add(t slope)  { s.first, s.second = s.first+t.first, s.second+t.second }
func (s slope) gain() float32 { return s.first * s.first / (s.second + caution) }

// boost fits a forest by gradient boosting, on the logistic loss.
func boost(samples []sample) ledger.Forest {
	random := rand.New(rand.NewPCG(2, 2))
	odds, slopes := make([]float32, len(samples)), make([]slope, len(samples))
	var forest ledger.Forest
	for n := range forest {
		for i, s := range samples {
			chance := steady.Logistic(odds[i])
			slopes[i] = slope{s.weight * (chance - s.value), s.weight * chance * (1 - chance)}
		}
		var signs []uint8
		rate := float32(shrinkage)
		if n == 0 { // the first tree asks nothing, and finds the base rate
			rate = 1.3
		}
		for sign := range uint8(ledger.SignCount) {
			if random.Float64() < signShare && n > 0 {
				signs = append(signs, sign)
			}
		}
		tree := grow(samples, slopes, signs, rate)
		for i := range samples {
			odds[i] += float32(float32(tree.Leaves[tree.Leaf(&samples[i].signs)]) / ledger.LeafUnit)
		}
		forest[n] = tree
	}
	return forest
}

// grow makes one tree, a level at a time.
func grow(samples []sample, slopes []slope, signs []uint8, rate float32) (tree ledger.Tree) {
	at := make([]uint8, len(samples))
	for depth := range ledger.Depth {
		first := 1<<depth - 1
		counts := make([][math.MaxUint8 + 1]slope, len(signs)<<depth)
		for i := range samples {
			fork := counts[(int(at[i])-first)*len(signs):]
			for k, sign := range signs {
				fork[k][samples[i].signs[sign]].add(slopes[i])
			}
		}
		for n := range 1 << depth {
			tree.Signs[first+n], tree.Limits[first+n] = bestFork(signs, counts[n*len(signs):])
		}
		for i := range samples {
			fork := at[i]
			if at[i] = 2*fork + 1; samples[i].signs[tree.Signs[fork]] > tree.Limits[fork] {
				at[i]++
			}
		}
	}
	var leaves [len(tree.Leaves)]slope
	for i := range samples {
		leaves[int(at[i])-len(tree.Signs)].add(slopes[i])
	}
	for n, leaf := range leaves {
		tree.Leaves[n] = int16(-rate * leaf.first / (leaf.second + caution) * ledger.LeafUnit)
	}
	return tree
}

// bestFork returns the question that lowers the loss most. If none does, all go left.
func bestFork(signs []uint8, counts [][math.MaxUint8 + 1]slope) (sign, limit uint8) {
	limit = math.MaxUint8
	var best float32
	for k := range signs {
		var all, left slope
		for _, s := range &counts[k] {
			all.add(s)
		}
		for value, s := range counts[k][:math.MaxUint8] {
			if s.second == 0 {
				continue
			}
			left.add(s)
			right := slope{all.first - left.first, all.second - left.second}
			if gain := left.gain() + right.gain() - all.gain(); gain > best {
				best, sign, limit = gain, signs[k], uint8(value)
			}
		}
	}
	return sign, limit
}
