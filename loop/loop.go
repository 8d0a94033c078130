// Package loop is the gated loop that makes every memory, at every level.
//
// It follows GRU-Mem (arXiv 2602.10560): each turn hands a client the question,
// the memory and one input, and gets back an update gate, a candidate memory and
// an exit gate. What differs between levels is in the [Spec] and the inputs.
package loop

import (
	"context"
	"fmt"
	"iter"

	"github.com/mem-engine/mem/memory"
)

// Result is where a run got to. After an error it holds the last recorded turn.
type Result struct {
	// Memory is the final memory. If the run started empty and no turn changed
	// that, it is an empty node that no turn has recorded.
	Memory memory.Memory
	// Turns is the number of inputs consumed.
	Turns int
	// ExitTurn is the turn at which the exit gate ended the run, or zero.
	ExitTurn int
	Dropped  int
	Usage    memory.Usage
}

// RunLoop folds the inputs into a memory, one turn each, until they run out or
// the exit gate ends the run. The recorder may be nil.
func RunLoop(ctx context.Context, spec Spec, inputs iter.Seq2[Input, error], client Client, rec Recorder) (Result, error) {
	result := Result{Memory: spec.Start}
	var consumed []memory.SHA

	for input, err := range inputs {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return result, err
		}
		number := result.Turns + 1

		entries := spec.admit(result.Memory.Entries)
		reply, err := client.Step(ctx, Request{
			Question: spec.Question,
			Entries:  entries,
			Input:    spec.admitInput(input),
			Budget:   spec.Budget,
			ExitGate: spec.ExitGate,
			exclude:  spec.Exclude,
		})
		result.Usage = result.Usage.Add(reply.Usage)
		if err != nil {
			return result, fmt.Errorf("turn %d: %w", number, err)
		}
		if reply.Update {
			entries = spec.admit(reply.Entries)
		}

		nodes := input.nodes()
		if spec.Parents == Consumed {
			consumed = append(consumed, nodes...)
		}
		next, changed := spec.succeed(result.Memory, spec.fit(entries), consumed)
		if rec != nil {
			err := rec.Record(ctx, memory.Turn{
				Number: number, Input: memory.InputID(nodes), Update: reply.Update, Exit: reply.Exit,
				Memory: next, Changed: changed,
				Dropped: reply.Dropped, SetAside: reply.SetAside, Usage: reply.Usage,
			})
			if err != nil {
				return result, fmt.Errorf("record turn %d: %w", number, err)
			}
		}
		result.Memory, result.Turns = next, number
		result.Dropped += reply.Dropped

		if spec.ExitGate && reply.Exit {
			result.ExitTurn = number
			break
		}
	}

	if result.Memory.SHA == "" {
		result.Memory = spec.node("", nil, nil)
	}
	return result, nil
}
