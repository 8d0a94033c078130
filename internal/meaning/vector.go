// Package meaning finds what was said in other words than a query's. It cuts
// rows into passages, keeps their vectors in a cache, and weighs how close a
// passage is to a query together with the words that they share.
package meaning

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Embedder gives texts that mean the same vectors that point the same way.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// vector is a vector of length 1, as it is stored: a float32, and then for each
// dimension a signed byte to multiply it by.
type vector []byte

const scaleSize = 4

func (v vector) scale() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(v)) }

// cosine needs vectors of the same dimensions.
func (v vector) cosine(other vector) float32 {
	a, b := v[scaleSize:], other[scaleSize:len(v)]
	product := func(x, y byte) int { return int(int8(x)) * int(int8(y)) }
	sum := 0
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum += product(a[0], b[0]) + product(a[1], b[1]) + product(a[2], b[2]) + product(a[3], b[3])
	}
	for i := range a {
		sum += product(a[i], b[i])
	}
	return float32(sum) * v.scale() * other.scale()
}

func newVector(values []float32) (vector, error) {
	var largest, squares float64
	for _, x := range values {
		largest = max(largest, math.Abs(float64(x)))
	}
	if !(largest > 0) || math.IsInf(largest, 0) {
		return nil, errors.New("the model gave a vector that is empty or not made of numbers")
	}
	v := make(vector, scaleSize, scaleSize+len(values))
	for _, x := range values {
		step := math.Round(float64(x) / largest * math.MaxInt8)
		v, squares = append(v, byte(int8(step))), squares+step*step
	}
	binary.LittleEndian.PutUint32(v, math.Float32bits(float32(1/math.Sqrt(squares))))
	return v, nil
}

// embed returns a vector for each text, all of the same dimensions.
func embed(ctx context.Context, embedder Embedder, texts []string) ([]vector, error) {
	all, err := embedder.Embed(ctx, texts)
	if err != nil {
		return nil, err
	} else if len(all) != len(texts) {
		return nil, fmt.Errorf("the model gave %d vectors for %d texts", len(all), len(texts))
	}
	vectors := make([]vector, len(all))
	for i, values := range all {
		if vectors[i], err = newVector(values); err != nil {
			return nil, err
		} else if len(values) != len(all[0]) {
			return nil, fmt.Errorf("the model gave vectors of both %d and %d numbers", len(all[0]), len(values))
		}
	}
	return vectors, nil
}

// model is what a cache knows of the model that filled it. It goes by what the
// model does and not by its name, so it notices new weights behind an old name.
type model struct {
	// signature is its vector for [signatureText].
	signature vector
	// floor is the cosine that it gives texts that have nothing in common, which
	// is near 0 for some models and near 0.8 for others.
	floor float32
}

// signatureText is short, since it is embedded beside every query.
const signatureText = "same model"

// identify embeds the signature's text and some others that are unrelated.
func identify(ctx context.Context, embedder Embedder) (model, error) {
	vectors, err := embed(ctx, embedder, []string{signatureText,
		"Rain fell all night.", "Which port does it listen on?", "She plays cello", "Rename that variable"})
	if err != nil {
		return model{}, err
	}
	var sum, pairs float32
	for i, v := range vectors {
		for _, other := range vectors[:i] {
			sum, pairs = sum+v.cosine(other), pairs+1
		}
	}
	return model{vectors[0], min(max(sum/pairs, 0), 0.95)}, nil
}

// check asks an embedder whether it is damaged, if it can tell.
func check(embedder Embedder) error {
	if checker, ok := embedder.(interface{ Check() error }); ok {
		return checker.Check()
	}
	return nil
}

// Try returns what keeps an embedder from working, if anything.
func Try(ctx context.Context, embedder Embedder) error {
	if _, err := identify(ctx, embedder); err != nil {
		return err
	}
	return check(embedder)
}

// made reports whether this model could have given the signature. Processors and servers round differently.
func (m model) made(signature vector) bool {
	return len(signature) == len(m.signature) && m.signature.cosine(signature) > 0.995
}

// closeness is about 0 for unrelated texts, and 1 for the same text, whatever the model.
func (m model) closeness(a, b vector) float32 { return (a.cosine(b) - m.floor) / (1 - m.floor) }
