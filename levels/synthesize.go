package levels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Synthesized is the outcome of a level 2 run.
type Synthesized struct {
	RunID string `json:"run_id"`
	// Log is the file that holds the run.
	Log    string `json:"log"`
	Memory View   `json:"memory"`
	// Read and Unread are the ids of the queries before and after the exit gate.
	Read   []string `json:"read"`
	Unread []string `json:"unread"`
	Turns  int      `json:"turns"`
	// ExitGateTurn is nil if the gate did not fire.
	ExitGateTurn *int `json:"exit_gate_turn"`
	// Dropped counts the entries that this call refused for lack of evidence.
	Dropped int `json:"dropped"`
	// Reused says that nothing had changed, and this is an earlier run.
	Reused bool `json:"reused"`
}

// synthesisPlan is a level 2 run before it begins.
type synthesisPlan struct {
	queries []Query
	spec    loop.Spec
	inputs  []loop.Input
	header  *log.Run
}

// Synthesize runs the loop over the queries' memories, in order of id, until the
// exit gate fires. It returns an [IncompleteError] if a query has no memory. If
// nothing that the last run read has changed, it returns that run and writes nothing.
func (p *Project) Synthesize(ctx context.Context) (_ Synthesized, err error) {
	writer, err := p.Store.Lock(ctx, log.Synthesis)
	if err != nil {
		return Synthesized{}, err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()

	plan, err := p.planSynthesis()
	if err != nil {
		return Synthesized{}, err
	}
	run, reused, err := p.lastSynthesis(plan)
	if err != nil {
		return Synthesized{}, err
	}
	var result loop.Result
	if !reused {
		client, err := p.synthesisClient(plan)
		if err != nil {
			return Synthesized{}, err
		}
		if result, err = logRun(ctx, writer.Commit, plan.header, plan.spec, loop.Inputs(plan.inputs...), client); err != nil {
			return Synthesized{}, fmt.Errorf("synthesis: %w", err)
		}
		if run, err = p.Store.LastRun(store.RunFilter{Stream: log.Synthesis}); err != nil {
			return Synthesized{}, err
		}
	}

	ids := queryIDs(plan.queries)
	out := Synthesized{RunID: run.ID, Log: p.Store.LogPath(run), Read: ids[:run.Turns], Unread: ids[run.Turns:],
		Turns: run.Turns, Dropped: result.Dropped, Reused: reused}
	if run.Reason == log.ExitGate {
		out.ExitGateTurn = &run.Turns
	}
	out.Memory, err = p.view(run.Memory)
	return out, err
}

func (p *Project) planSynthesis() (synthesisPlan, error) {
	queries, err := p.queries()
	if err != nil {
		return synthesisPlan{}, err
	}
	plan := synthesisPlan{queries: queries, spec: loop.Spec{
		Level:    memory.L2,
		Question: p.synthesisQuestion(queries),
		ExitGate: true,
		Budget:   cmp.Or(p.Synthesis.Chars, DefaultSynthesisChars),
		Parents:  loop.Consumed,
	}}
	if plan.spec.Exclude, err = p.exclusion(); err != nil {
		return plan, err
	}

	questions := make([]memory.Question, len(queries))
	var lacking []string
	for i, query := range queries {
		questions[i] = query.Question
		run, err := p.currentRun(query)
		if err != nil {
			return plan, err
		}
		if run.ID == "" {
			lacking = append(lacking, query.Question.ID)
		}
		m, err := p.Store.Memory(run.Memory)
		if err != nil {
			return plan, err
		}
		m.Entries = slices.DeleteFunc(slices.Clone(m.Entries), func(entry memory.Entry) bool { return entry.Tentative })
		plan.inputs = append(plan.inputs, loop.Input{Memories: []memory.Memory{m}, Upcoming: questions[i+1:]})
	}
	if lacking != nil {
		return plan, &IncompleteError{lacking}
	}
	plan.header = p.runHeader(plan.spec, p.engine(Query{}), lists.Map(plan.inputs, loop.Input.ID))
	plan.header.Key = plan.key()
	return plan, nil
}

func (p *Project) synthesisQuestion(queries []Query) memory.Question {
	question := memory.Question{Text: cmp.Or(p.Synthesis.Question, defaultSynthesis), Needs: p.Synthesis.Needs}
	if question.Needs == nil {
		question.Needs = slices.DeleteFunc(queryIDs(queries), func(id string) bool {
			return id == memory.QueryCodeMap || id == memory.QueryTimeline
		})
	}
	return question
}

// key covers all that a turn depends on, other than the engine and the inputs up to its own.
func (plan synthesisPlan) key() memory.SHA {
	fields := []string{plan.spec.Question.Text, fmt.Sprint(plan.spec.Question.Needs), strconv.Itoa(plan.spec.Budget)}
	for i, query := range plan.queries {
		fields = append(fields, query.Question.ID, query.Question.Text)
		for _, entry := range plan.inputs[i].Memories[0].Entries {
			if plan.spec.Exclude != nil && plan.spec.Exclude(entry) {
				fields = append(fields, entry.ID())
			}
		}
	}
	return memory.Digest(fields...)
}

// sharedTurns returns how many of an earlier run's turns this plan would repeat.
func (plan synthesisPlan) sharedTurns(run store.Run, inputs []memory.SHA) (n int) {
	for run.Key == plan.header.Key && n < run.Turns && inputs[n] == plan.header.Inputs[n] {
		n++
	}
	return n
}

// lastSynthesis returns the last completed run, and whether it still stands.
func (p *Project) lastSynthesis(plan synthesisPlan) (run store.Run, stands bool, err error) {
	run, err = p.Store.LastRun(store.RunFilter{Stream: log.Synthesis, Done: true})
	if err != nil || run.Key != plan.header.Key || run.Engine != plan.header.Engine && !p.KeepModelWork {
		return run, false, err
	}
	header, err := p.Store.Header(run)
	return run, err == nil && plan.sharedTurns(run, header.Inputs) == run.Turns, err
}

// synthesisClient returns the client for a plan. A model is not asked again for
// the leading turns that its last run, finished or not, has already answered.
func (p *Project) synthesisClient(plan synthesisPlan) (loop.Client, error) {
	var client loop.Client = extractive.New()
	var known []loop.Reply
	if p.Model != nil {
		var err error
		if known, err = p.paidReplies(plan); err != nil {
			return nil, err
		}
		client = p.Model.Client
	}
	turn := 0
	return clientFunc(func(ctx context.Context, req loop.Request) (loop.Reply, error) {
		p.report("synthesize", turn, len(plan.inputs))
		if turn++; turn <= len(known) {
			return known[turn-1], nil
		}
		return client.Step(ctx, req)
	}), nil
}

func (p *Project) paidReplies(plan synthesisPlan) ([]loop.Reply, error) {
	runs, err := p.Store.Runs(store.RunFilter{Stream: log.Synthesis, Key: plan.header.Key})
	// The embedded client may have stood in since.
	runs = slices.DeleteFunc(runs, func(run store.Run) bool { return run.Engine != log.Model })
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	run := runs[len(runs)-1]
	records, err := p.Store.Records(run)
	if err != nil {
		return nil, err
	}
	var replies []loop.Reply
	var entries []memory.Entry
	for _, record := range records {
		if record.Memory != nil {
			entries = record.Memory.Entries
		} else if turn := record.Turn; turn != nil {
			replies = append(replies, loop.Reply{Update: turn.Update, Entries: entries, Exit: turn.Exit})
		}
	}
	return replies[:plan.sharedTurns(run, records[0].Run.Inputs)], nil
}
