package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// Protocol says what the <update> of a reply holds.
type Protocol string

// The protocols.
const (
	// Edits are changes that cite the input, in order of worth:
	//
	//	add [3]: a new entry
	//	keep M5, M3
	//	replace M2 [4, 5]: the entry as it now stands
	//	merge M4, M6: one entry for both
	//	remove M1 [6]
	Edits Protocol = "edits"
	// Rewrite is the whole memory, an entry a line, as in the paper.
	Rewrite Protocol = "rewrite"
)

// Options adjust a [Client]. The zero value is [Edits] with the built-in prompts.
type Options struct {
	Protocol Protocol
	Prompts  Prompts
}

// Client is a [loop.Client] that asks a model. It is safe for concurrent use if
// the model is.
type Client struct {
	model    Model
	protocol Protocol
	prompts  Prompts
	// ceiling is the estimate, in tokens, that a request must stay under since
	// one overflowed. It is zero until then.
	ceiling atomic.Int64
}

// NewClient returns a client over the model.
func NewClient(model Model, options Options) *Client {
	return &Client{model: model, protocol: cmp.Or(options.Protocol, Edits), prompts: options.Prompts}
}

// Step asks the model about one input. That takes one request, unless the input
// does not fit the model's window: then it goes in parts, each seeing the memory
// that the last one left. A reply that is unusable twice is an error that wraps
// [loop.ErrBadReply].
func (c *Client) Step(ctx context.Context, req loop.Request) (loop.Reply, error) {
	if c.protocol != Edits && c.protocol != Rewrite {
		return loop.Reply{}, fmt.Errorf("unknown protocol %q", c.protocol)
	}
	reply := loop.Reply{Entries: req.Entries}
	items := itemsOf(req.Input)
	if len(items) == 0 && slices.ContainsFunc(req.Input.Upcoming, func(q memory.Question) bool { return slices.Contains(req.Question.Needs, q.ID) }) {
		return reply, nil // there is nothing to take in, and no reason to end
	}
	for {
		part, rest, err := c.plan(ctx, req, reply.Entries, items)
		if err != nil {
			return loop.Reply{Usage: reply.Usage}, err
		}
		outcome, err := c.ask(ctx, part)
		reply.Usage = reply.Usage.Add(outcome.Usage)
		if errors.Is(err, ErrContextFull) && c.shrink(ctx, part) {
			continue
		}
		if err != nil {
			return loop.Reply{Usage: reply.Usage}, err
		}
		if outcome.Update {
			reply.Update, reply.Entries = true, outcome.Entries
		}
		reply.Exit = outcome.Exit
		reply.Dropped += outcome.Dropped
		if items = rest; len(items) == 0 {
			return reply, nil
		}
	}
}

// ask sends one part, and once more if the reply is unusable.
func (c *Client) ask(ctx context.Context, p part) (loop.Reply, error) {
	first, err := c.try(ctx, p, c.request(p, nil))
	if !errors.Is(err, loop.ErrBadReply) {
		return first, err
	}
	second, err := c.try(ctx, p, c.request(p, err))
	second.Usage = second.Usage.Add(first.Usage)
	return second, err
}

func (c *Client) try(ctx context.Context, p part, request Request) (loop.Reply, error) {
	response, err := c.model.Complete(ctx, request)
	reply := loop.Reply{Usage: response.Usage}
	if err != nil {
		return reply, err
	}
	answer, _, err := answerOf(response.Text)
	if err != nil {
		return reply, err
	}
	v, err := parseVerdict(answer)
	reply.Exit = v.exit
	if err != nil || len(v.lines) == 0 && (!v.update || c.protocol == Edits) {
		return reply, err
	}

	d := newDraft(p)
	if c.protocol == Rewrite {
		err = d.rewrite(v.lines)
	} else {
		err = d.edit(v.lines)
	}
	reply.Update, reply.Entries, reply.Dropped = true, d.finish(), d.dropped
	return reply, err
}

// request writes the request for a part. fault is what was wrong with the reply
// before, if there was one.
func (c *Client) request(p part, fault error) Request {
	user := userMessage(p.Request, c.protocol, p.Entries, p.shown, p.items)
	form := &shape{
		protocol: c.protocol, entries: p.shown, items: len(p.items),
		copies: len(p.Input.Memories) > 0, tokens: p.answerTokens, insist: fault != nil,
	}
	maxTokens := p.answerTokens
	if fault != nil {
		reason, _ := errors.AsType[badReply](fault)
		user += fmt.Sprintf("\n\nYour last reply could not be used: %s. Be brief, and give every tag.",
			cmp.Or(reason, "it was not in the form asked for"))
		maxTokens *= 2
	}
	return Request{
		Messages: []Message{
			{Role: "system", Content: c.prompts.system(p.Request, c.protocol, p.window)},
			{Role: "user", Content: user},
		},
		Temperature: new(0.0),
		MaxTokens:   maxTokens,
		shape:       form,
	}
}

// part is what one request covers.
type part struct {
	// Request holds the memory as it stands, and the whole input of the turn.
	loop.Request
	// shown is how many of the entries the model sees. It is less than all only
	// where the window is too small for them.
	shown        int
	items        []item
	answerTokens int
	// window is the model's, as it was known when the part was planned.
	window int
}
