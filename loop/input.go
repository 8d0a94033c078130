package loop

import (
	"iter"

	"github.com/mem-engine/mem/memory"
)

// Input is what one turn consumes: rows or memories, never both.
type Input struct {
	Rows     []memory.Row
	Memories []memory.Memory
	// Upcoming holds the questions of the inputs still to come, so that a
	// client can tell whether ending now would leave something out.
	Upcoming []memory.Question
}

// ID identifies the input by the nodes in it. See [InputID].
func (in Input) ID() memory.SHA { return InputID(in.nodes()) }

// InputID returns the id of the input that holds the given nodes: the sha of a
// lone node, else a digest of them all.
func InputID(nodes []memory.SHA) memory.SHA {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return memory.DigestOf(nodes)
}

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
