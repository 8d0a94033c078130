package compact

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// turnList is the loop's recorder. A run reaches the caller's [Recorder] only
// when it is over, so that nothing is held open while a model thinks.
type turnList []memory.Turn

func (l *turnList) Record(_ context.Context, turn memory.Turn) error {
	*l = append(*l, turn)
	return nil
}

// execute runs the loop. After an error, the run holds the turns that succeeded.
func (c *compaction) execute(ctx context.Context, spec loop.Spec, client loop.Client, inputs ...loop.Input) (Run, error) {
	var turns turnList
	result, err := loop.RunLoop(ctx, spec, loop.Inputs(inputs...), client, &turns)
	c.usage = c.usage.Add(result.Usage)
	// The loop adds its turn's number, which would pass for that of a session's turn.
	return Run{Spec: spec, Inputs: inputs[:len(turns)], Turns: turns}, cmp.Or(errors.Unwrap(err), err)
}

// final returns the memory after the run's last turn.
func (r Run) final() memory.Memory { return r.Turns[len(r.Turns)-1].Memory }

// memories returns the run's final memory, or nothing if it made no node, as
// happens when its turns have no rows.
func (r Run) memories() []memory.Memory {
	if r.final().SHA == "" {
		return nil
	}
	return []memory.Memory{r.final()}
}

func (c *compaction) record(ctx context.Context, run Run) error {
	if c.opts.Recorder == nil || run.memories() == nil {
		return nil
	}
	return c.opts.Recorder.Record(ctx, run)
}

// cached returns the memory that a request has already given, or the zero memory.
// The recorder is the one to ask if there is one, since what it lacks must be recorded.
func (c *compaction) cached(ctx context.Context, request memory.SHA) (memory.Memory, error) {
	if c.opts.Recorder != nil {
		return c.opts.Recorder.Cached(ctx, request)
	}
	return c.cache[request], nil
}

// requestHash covers all that shapes a reply's text. The slot does not.
func requestHash(request chat.Request, budget int) memory.SHA {
	fields := []string{"mem/compact-request/1", strconv.Itoa(budget)}
	for _, m := range request.Messages {
		fields = append(fields, m.Role, m.Content, m.CallID, strconv.Itoa(len(m.Calls)))
		for _, call := range m.Calls {
			fields = append(fields, call.ID, call.Name, call.Arguments)
		}
	}
	return memory.Digest(fields...)
}
