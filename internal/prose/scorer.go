package prose

import (
	_ "embed"
	"encoding/binary"
	"slices"

	"github.com/mem-engine/mem/internal/steady"
)

// Class is the kind of lasting thing that a sentence says.
type Class uint8

// The classes.
const (
	Rule     Class = iota // how the user wants work done from now on
	Decision              // a choice or a constraint that shapes later work
	Pitfall               // something that will bite again
	OpenWork              // work that was put off
	Classes               // the number of classes
)

// Head is one of the questions that the scorer answers about a sentence.
type Head uint8

// The heads. The first four are the classes, and suppose that the sentence lasts.
const (
	Lasts    Head = iota + Head(Classes) // is it worth knowing in a later session?
	Wanted                               // would the project's owner want it, as it stands, in every session's brief?
	Vital                                // does every session need it?
	Alone                                // if it lasts, does it make sense with nothing around it?
	Fades                                // if it seems to last, will it be overtaken?
	Confirms                             // does it answer a message that lasts?
	Prompts                              // will the answer to it last?
	Heads                                // the number of heads
)

// Score holds the log odds of each head.
type Score [Heads]float32

// Chance returns the probability that the head's answer is yes.
func (s *Score) Chance(h Head) float32 { return steady.Logistic(s[h]) }

// Class returns the likeliest class.
func (s *Score) Class() Class { return Class(slices.Index(s[:Classes], slices.Max(s[:Classes]))) }

// Weights are what a feature adds to each head, in units of 1/[WeightUnit].
type Weights [Heads]int16

// WeightUnit is the weight that adds one to the log odds.
const WeightUnit = 1024

// Scorer is a linear model over hashed features. Its bytes are a hash table with
// linear probing, used as they are so that it costs nothing to load. A slot is a
// feature and its weights, in little-endian order, or zeros.
type Scorer string

const slotSize = 4 + 2*int(Heads)

//go:embed scorer.bin
var trained string

// Trained returns the scorer that is built in.
func Trained() Scorer { return Scorer(trained) }

// NewScorer lays weights out as a scorer.
func NewScorer(features []Feature, weights []Weights) Scorer {
	table := make([]byte, (len(features)*3/2+1)*slotSize)
	for i, f := range features {
		at := firstSlot(f, len(table))
		for binary.LittleEndian.Uint32(table[at:]) != 0 {
			at = (at + slotSize) % len(table)
		}
		binary.LittleEndian.PutUint32(table[at:], uint32(f))
		for h, w := range weights[i] {
			binary.LittleEndian.PutUint16(table[at+4+2*h:], uint16(w))
		}
	}
	return Scorer(table)
}

func firstSlot(f Feature, size int) int { return int(uint64(f)*uint64(size/slotSize)>>32) * slotSize }

// find returns the bytes of a feature's weights, or "".
func (s Scorer) find(f Feature) string {
	for at := firstSlot(f, len(s)); ; at += slotSize {
		if at == len(s) {
			at = 0
		}
		slot := string(s[at : at+slotSize])
		switch Feature(slot[0]) | Feature(slot[1])<<8 | Feature(slot[2])<<16 | Feature(slot[3])<<24 {
		case f:
			return slot[4:]
		case 0:
			return ""
		}
	}
}

// sum adds up the weights of the features.
func (s Scorer) sum(features []Feature) (sum [Heads]int32) {
	for _, f := range features {
		if w := s.find(f); len(w) == 2*len(sum) {
			for h := range sum {
				sum[h] += int32(int16(w[2*h]) | int16(w[2*h+1])<<8)
			}
		}
	}
	return sum
}

// score weighs a sentence's features.
func (s Scorer) score(f *Features) (score Score) {
	wording, shape, place, spread := s.sum(f.Wording), s.sum(f.Shape), s.sum(f.Place), f.Spread()
	for h := range score {
		score[h] = (float32(wording[h])/spread + float32(shape[h]+place[h])) / WeightUnit
	}
	return score
}
