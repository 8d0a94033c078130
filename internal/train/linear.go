package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/steady"
)

// How the linear scorer is fitted.
const (
	// fewestProjects is how many projects must have a word or another feature for it to be
	// learnt. So nothing that is one project's own gets into the weights.
	fewestProjects = 6
	epochs         = 6
	// The weights are the mean of several runs. One alone can be out by half on a rare wording, by the luck of its order.
	runs = 4
	// A sentence has few features of shape, and every sentence has them, so they learn slower.
	wordingRate, shapeRate = 0.5, 0.075
	// decay draws each weight towards zero, and inertia slows its first steps.
	decay, inertia = 0.002, 1
	// dropout is the share of a sentence's wording that is hidden at each step.
	dropout = 0.4
)

// common returns, in order, the features that enough projects have.
// A feature of the written examples counts as common.
func common(projects []*project, featuresOf func(s *sentence) []prose.Feature) []prose.Feature {
	type count struct{ projects, last int }
	counts := map[prose.Feature]count{}
	for n, p := range projects {
		for _, s := range p.sentences {
			for _, f := range featuresOf(s) {
				if c := counts[f]; p.written {
					counts[f] = count{fewestProjects, c.last}
				} else if c.last != n+1 {
					counts[f] = count{c.projects + 1, n + 1}
				}
			}
		}
	}
	var features []prose.Feature
	for f, c := range counts {
		if c.projects >= fewestProjects {
			features = append(features, f)
		}
	}
	slices.Sort(features)
	return features
}

// example is a sentence as the linear model sees it.
type example struct {
	*sentence
	wording, shape, place []int32
	spread                float32
}

// fitScorer fits each head by logistic regression, with AdaGrad.
func fitScorer(projects []*project) prose.Scorer {
	words := common(projects, func(s *sentence) (words []prose.Feature) {
		for _, w := range s.passage().Words {
			if w.Kind == prose.Plain {
				words = append(words, w.Feature())
			}
		}
		return words
	})
	vocabulary := prose.NewScorer(words, make([]prose.Weights, len(words)))
	var f prose.Features
	features := common(projects, func(s *sentence) []prose.Feature {
		vocabulary.Features(&f, s.message, s.index)
		return slices.Concat(f.Wording, f.Shape, f.Place)
	})
	index := make(map[prose.Feature]int32, len(features))
	for i, feature := range features {
		index[feature] = int32(i)
	}
	indexes := func(of []prose.Feature) (at []int32) {
		for _, feature := range of {
			if i, ok := index[feature]; ok {
				at = append(at, i)
			}
		}
		return at
	}
	var examples []example
	realPlaces := map[prose.Voice][][]int32{}
	for _, p := range projects {
		for _, s := range p.sentences {
			vocabulary.Features(&f, s.message, s.index)
			e := example{s, indexes(f.Wording), indexes(f.Shape), nil, f.Spread()}
			if !p.written {
				e.place = indexes(f.Place)
				realPlaces[s.message.Voice] = append(realPlaces[s.message.Voice], e.place)
			}
			examples = append(examples, e)
		}
	}

	sums := make([][prose.Heads]float32, len(features))
	for run := range uint64(runs) {
		for i, c := range descend(examples, realPlaces, len(features), rand.New(rand.NewPCG(run, 1))) {
			for h, w := range c.weight {
				sums[i][h] += w
			}
		}
	}
	weights := make([]prose.Weights, len(sums))
	for i := range sums {
		for h, sum := range sums[i] {
			weights[i][h] = int16(sum / runs * prose.WeightUnit)
		}
	}
	return prose.NewScorer(features, weights)
}

// descend is one run of gradient descent. It shuffles the examples.
func descend(examples []example, realPlaces map[prose.Voice][][]int32, features int, random *rand.Rand) []coefficient {
	model := make([]coefficient, features)
	var kept, shape []int32
	for range epochs {
		random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for _, e := range examples {
			kept = kept[:0]
			for _, i := range e.wording {
				if random.Float64() >= dropout {
					kept = append(kept, i)
				}
			}
			if others := realPlaces[e.message.Voice]; e.place == nil {
				// A written example stands alone in its message, which says nothing of it.
				e.place = others[random.IntN(len(others))]
			}
			shape = append(append(shape[:0], e.shape...), e.place...)
			e.wording, e.shape, e.spread = kept, shape, e.spread*(1-dropout)
			e.learn(model)
		}
	}
	return model
}

// coefficient is a feature's weights, and the sums of the squares of their gradients.
type coefficient struct{ weight, squares [prose.Heads]float32 }

func (e example) learn(model []coefficient) {
	var wording, shape [prose.Heads]float32
	for _, i := range e.wording {
		for h, w := range &model[i].weight {
			wording[h] += w
		}
	}
	for _, i := range e.shape {
		for h, w := range &model[i].weight {
			shape[h] += w
		}
	}
	for h, target := range e.targets {
		if target.weight == 0 {
			continue
		}
		miss := float32(target.weight * (steady.Logistic(wording[h]/e.spread+shape[h]) - target.value))
		step := func(at []int32, gradient, rate float32) {
			for _, i := range at {
				c := &model[i]
				g := gradient + float32(decay*c.weight[h])
				c.squares[h] += float32(g * g)
				c.weight[h] -= rate * g / float32(math.Sqrt(float64(c.squares[h]+inertia)))
			}
		}
		step(e.wording, miss/e.spread, wordingRate)
		step(e.shape, miss, shapeRate)
	}
}
