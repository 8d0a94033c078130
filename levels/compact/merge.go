package compact

import (
	"cmp"
	"context"
	_ "embed" // for the prompts
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

//go:embed prompts/merge.md
var mergePrompt string

const mergeTemperature = 0.1

// merge takes the unmerged epoch memories into the standing summary, and reports
// whether it took any. A model's failure is a warning: what was not merged stays unmerged.
func (c *compaction) merge(ctx context.Context, room int) (bool, error) {
	if len(c.state.Unmerged) == 0 {
		return false, nil
	}
	spec := loop.Spec{
		Level:    memory.L2,
		Question: memory.Question{Text: strings.TrimSpace(mergePrompt)},
		Start:    c.state.Standing,
		Budget:   max(room, 1),
		Parents:  loop.Consumed,
	}
	var client loop.Client = summary.Client{Inherited: c.state.Inherited}
	inputs := []loop.Input{{Memories: c.state.Unmerged}}
	var key memory.SHA

	if c.opts.Model != nil {
		spec.Budget = c.opts.SummaryChars
		m := &merger{session: c.session, opts: c.opts, room: room, inherited: c.state.Inherited, most: len(c.state.Unmerged)}
		key = memory.Digest(string(spec.Start.SHA), string(inputs[0].ID()), m.inherited,
			string(requestHash(m.request("", nil), spec.Budget)))
		switch cached, err := c.cached(ctx, key); {
		case err != nil:
			return false, err
		case len(cached.Entries) > 0:
			c.settle(cached, len(c.state.Unmerged))
			return true, nil
		}
		client, inputs = m, c.batches(ctx, m)
	}

	run, err := c.execute(ctx, spec, client, inputs...)
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err != nil:
		c.warn(fmt.Errorf("%w: %w", ErrNotMerged, err))
	default:
		run.Request = key
	}
	if len(run.Turns) == 0 {
		return false, nil
	}
	merged := 0
	for _, input := range run.Inputs {
		merged += len(input.Memories)
	}
	c.settle(run.final(), merged)
	return true, c.record(ctx, run)
}

// settle makes standing the summary, which holds the first so many unmerged memories.
func (c *compaction) settle(standing memory.Memory, merged int) {
	c.state.Standing, c.state.Inherited, c.state.SummaryChars = standing, "", c.opts.SummaryChars
	if c.state.Unmerged = c.state.Unmerged[merged:]; len(c.state.Unmerged) == 0 {
		c.state.Unmerged = nil
	}
}

// batches returns the unmerged memories as one input, or as several if they do
// not fit the model's window beside a standing summary.
func (c *compaction) batches(ctx context.Context, m *merger) []loop.Input {
	limit := c.requestLimit(ctx)
	_, size := measure(m.request(m.inherited+summary.Text(c.state.Standing.Entries), nil).Messages)
	_, later := measure(m.request("", nil).Messages)
	later += c.opts.SummaryChars / 3 // the standing summary of a later turn is yet to be written

	inputs := []loop.Input{{}}
	for _, epoch := range c.state.Unmerged {
		more := messageTokens + tokens.Estimate(summary.Text(epoch.Entries))
		if size += more; size > limit && len(inputs[len(inputs)-1].Memories) > 0 {
			inputs, size = append(inputs, loop.Input{}), later+more
		}
		last := &inputs[len(inputs)-1]
		last.Memories = append(last.Memories, epoch)
	}
	return inputs
}

// merger is the client of the merge.
type merger struct {
	*session
	opts Options
	// room is how long the summary can be and not be cut for the pins and the files.
	room int
	// inherited is merged in by the first turn.
	inherited string
	// most is the number of memories in a request. It falls when the model says
	// that its context is full, which a server need not have foretold.
	most int
}

func (m *merger) Step(ctx context.Context, req loop.Request) (loop.Reply, error) {
	standing := paragraphs(m.inherited, summary.Text(req.Entries))
	m.inherited = ""
	epochs := lists.Map(req.Input.Memories, func(epoch memory.Memory) string { return summary.Text(epoch.Entries) })

	reply := loop.Reply{Update: true}
	for len(epochs) > 0 {
		n := min(m.most, len(epochs))
		response, err := m.combine(ctx, standing, epochs[:n])
		reply.Usage = reply.Usage.Add(response.Usage)
		if errors.Is(err, chat.ErrContextFull) && n > 1 {
			m.most = n / 2
			continue
		}
		if reply.Entries = m.entriesOf(response.Text, req.Budget); err != nil || len(reply.Entries) == 0 {
			return reply, cmp.Or(err, errNoAnswer)
		}
		standing, epochs = reply.Entries[0].Text, epochs[n:]
	}
	return reply, nil
}

func (m *merger) combine(ctx context.Context, standing string, epochs []string) (chat.Response, error) {
	if standing == "" && len(epochs) == 1 {
		return chat.Response{Text: epochs[0]}, nil
	}
	if m.opts.MergeTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, m.opts.MergeTimeout)
		defer cancel()
	}
	return m.opts.Model.Complete(ctx, m.request(standing, epochs))
}

// request puts each text between tags, which none can close: its own are defused.
func (m *merger) request(standing string, epochs []string) chat.Request {
	var texts []string
	if standing != "" {
		texts = append(texts, "<standing>\n"+defuse(standing)+"\n</standing>")
	}
	for _, epoch := range epochs {
		texts = append(texts, "<notes>\n"+defuse(epoch)+"\n</notes>")
	}
	prompt := sized(strings.TrimSpace(mergePrompt), m.room)
	return chat.Request{
		Messages:    []chat.Message{{Role: "user", Content: paragraphs(append(texts, prompt)...)}},
		Temperature: new(mergeTemperature),
		Slot:        m.opts.Slot,
	}
}

// paragraphs joins the texts that are not empty, with a blank line between them.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return s == "" }), "\n\n")
}
