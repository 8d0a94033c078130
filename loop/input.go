package loop

import (
	"iter"

	"github.com/mem-engine/mem/memory"
)

// Input is what one turn consumes: rows or memories, never both.
type Input struct {
	// Rows may be excerpts: such a row keeps its sha, but has only part of its text.
	Rows []memory.Row
	// Repeats, if set, says by a row's text how many sessions said the same.
	Repeats  map[string]int
	Memories []memory.Memory
	// Upcoming holds the questions of the inputs still to come, so that a
	// client can tell whether ending now would leave something out.
	Upcoming []memory.Question
	// More says that the run has more rows after these. A client that keeps its own
	// account of what it reads may leave the memory as it is until the last of them.
	More bool
}

// ID identifies the input by the nodes in it. See [memory.InputID].
func (in Input) ID() memory.SHA { return memory.InputID(in.nodes()) }

func (in Input) nodes() []memory.SHA {
	shas := make([]memory.SHA, 0, len(in.Rows)+len(in.Memories))
	for i := range in.Rows {
		shas = append(shas, in.Rows[i].SHA)
	}
	for _, m := range in.Memories {
		shas = append(shas, m.SHA)
	}
	return shas
}

// Inputs returns a sequence of inputs that are already at hand.
func Inputs(inputs ...Input) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		for _, input := range inputs {
			if !yield(input, nil) {
				return
			}
		}
	}
}
