package levels

import (
	"context"
	"errors"
	"iter"

	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// runHeader returns the first record of a run that is to consume the given inputs.
func (p *Project) runHeader(spec loop.Spec, engine string, inputs []memory.SHA) *log.Run {
	header := &log.Run{
		Level: spec.Level, QueryID: spec.Question.ID,
		Question: spec.Question.Text, QuestionSum: memory.Digest(spec.Question.Text),
		Engine: engine, ExitGate: spec.ExitGate, Consumed: spec.Parents == loop.Consumed,
		Budget: spec.Budget, Start: spec.Start.SHA, Inputs: inputs,
	}
	if engine == log.Model && p.Model != nil {
		header.ModelName = p.Model.Name
	}
	return header
}

// recorder turns the turns of one run into log records.
type recorder struct {
	// commit makes records durable. With eager set it is called after each turn;
	// otherwise turns are cheap to do again, and wait for the end of the run.
	commit  func(...log.Record) error
	eager   bool
	pending []log.Record

	// latest is the last memory that the log has, and usage what its turns spent.
	latest memory.SHA
	usage  memory.Usage
}

// logRun logs the header, runs the loop, and logs how it ended.
func logRun(ctx context.Context, commit func(...log.Record) error, header *log.Run,
	spec loop.Spec, inputs iter.Seq2[loop.Input, error], client loop.Client,
) (loop.Result, error) {
	if err := commit(log.Record{Run: header}); err != nil {
		return loop.Result{}, err
	}
	rec := &recorder{commit: commit, eager: header.Engine == log.Model, latest: header.Start}
	result, err := loop.RunLoop(ctx, spec, inputs, client, rec)
	if endErr := rec.end(result, err); endErr != nil && !errors.Is(err, endErr) {
		err = errors.Join(err, endErr)
	}
	return result, err
}

// Record implements [loop.Recorder].
func (r *recorder) Record(_ context.Context, turn memory.Turn) error {
	r.addNode(turn.Memory)
	r.usage = r.usage.Add(turn.Usage)
	r.pending = append(r.pending, log.Record{Turn: &log.Turn{
		Number: turn.Number, Input: turn.Input, Update: turn.Update, Exit: turn.Exit,
		Memory: turn.Memory.SHA, Entries: len(turn.Memory.Entries), Chars: memory.Size(turn.Memory.Entries),
		Dropped: turn.Dropped, SetAside: turn.SetAside, Usage: turn.Usage,
	}})
	if r.eager {
		return r.flush()
	}
	return nil
}

func (r *recorder) addNode(m memory.Memory) {
	if m.SHA != r.latest {
		r.pending, r.latest = append(r.pending, log.Record{Memory: &m}), m.SHA
	}
}

// end logs the end of a run that gave this result and error.
func (r *recorder) end(result loop.Result, err error) error {
	end := &log.End{Reason: reasonFor(result, err), Usage: memory.Usage{
		Calls:        result.Usage.Calls - r.usage.Calls,
		InputTokens:  result.Usage.InputTokens - r.usage.InputTokens,
		OutputTokens: result.Usage.OutputTokens - r.usage.OutputTokens,
	}}
	if err == nil {
		r.addNode(result.Memory)
	} else {
		end.Error = redact.Text(err.Error())
	}
	end.Memory = r.latest
	r.pending = append(r.pending, log.Record{End: end})
	return r.flush()
}

func (r *recorder) flush() error {
	records := r.pending
	r.pending = nil
	return r.commit(records...)
}

func reasonFor(result loop.Result, err error) log.Reason {
	switch {
	case errors.Is(err, loop.ErrBadReply):
		return log.BadReply
	case errors.Is(err, context.Canceled):
		return log.Interrupted
	case err != nil:
		return log.Failed
	case result.ExitTurn > 0:
		return log.ExitGate
	}
	return log.Completed
}

// clientFunc adapts a function to [loop.Client].
type clientFunc func(context.Context, loop.Request) (loop.Reply, error)

func (f clientFunc) Step(ctx context.Context, req loop.Request) (loop.Reply, error) {
	return f(ctx, req)
}
