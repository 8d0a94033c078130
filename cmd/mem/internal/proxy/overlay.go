package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels/compact"
)

// overlay is what is sent in place of the start of a conversation. Each request
// that starts the same way is given the same bytes, so the server's cache holds.
// The zero value changes nothing.
type overlay struct {
	// covers is the number of the client's messages that messages stand for.
	covers   int
	messages []message
	// summarised is the end of the turns that its summary spans.
	summarised int
}

// derived is what the proxy holds of the store's text. The store has all that
// is needed to make it again, after a restart or an erasure.
type derived struct {
	erasures int
	// inUse has each overlay by the messages that it covers, and prepared those
	// that a model has written and no request has needed yet.
	inUse, prepared cache[prefix, overlay]
	// preparing has the start of each stretch of conversation that a model has been given.
	preparing cache[prefix, bool]
	// briefs are by a conversation's opening.
	briefs cache[prefix, string]
}

// longest returns the overlay that covers the most of a request.
func longest(overlays *cache[prefix, overlay], r *request) overlay {
	for _, p := range slices.Backward(r.prefixes) {
		if o, ok := overlays.get(p); ok {
			return o
		}
	}
	return overlay{}
}

// fit returns the overlay to send the request through: the one in use until the
// request is due, and then a new one. It never waits for a model.
func (x *roundTrip) fit(ctx context.Context, w window) overlay {
	o := longest(&x.derived.inUse, x.request)
	if w.usable == 0 {
		return o
	}
	b := newBudget(x.request, w, x.Options)
	if x.size(o) > b.due {
		next, err := x.shrink(ctx, o, b)
		if err != nil && ctx.Err() == nil {
			x.Notify(fmt.Sprintf("a request goes on without a new compaction: %v", err))
		}
		if x.size(next) < x.size(o) {
			x.Notify(fmt.Sprintf("compacted a conversation of %s from about %s tokens to %s",
				text.Count(len(x.messages), "message"), text.Number(x.size(o)), text.Number(x.size(next))))
			o = next
			x.derived.inUse.put(x.prefixes[o.covers-1], o)
		}
	}
	if x.hasModel && x.size(o) > b.nearlyDue() {
		x.prepare(o, b.options)
	}
	return o
}

// shrink returns a smaller overlay for a request that is due. With an error, it is the best that could be had.
func (x *roundTrip) shrink(ctx context.Context, o overlay, b budget) (overlay, error) {
	if ready := longest(&x.derived.prepared, x.request); ready.summarised > o.summarised && x.size(ready) <= b.full {
		return ready, nil
	}
	if err := x.compactions.Acquire(ctx, 1); err != nil {
		return o, err
	}
	defer x.compactions.Release(1)

	quotes := b.options
	if o.covers == 0 {
		// The store may have a summary from before a restart. With no end to the window, it is only loaded.
		load := quotes
		load.Window, load.KeepRecent, load.SummaryChars = math.MaxInt32, 0, 1
		stored, err := x.compact(ctx, load)
		if o = stored; err != nil || x.size(o) <= b.due {
			return o, err
		}
	}
	if x.hasModel && x.size(o) <= b.full {
		return o, nil // there is room yet to wait for the model's summary
	}
	// More recent turns than the summary in use left out would start the summary afresh.
	quotes.KeepRecent = min(quotes.KeepRecent, len(turnsOf(x.messages))-o.summarised)
	next, err := x.compact(ctx, quotes)
	if err == nil && x.size(next) > b.full && quotes.KeepRecent > 0 {
		quotes.KeepRecent = 0
		next, err = x.compact(ctx, quotes)
	}
	if err != nil {
		return o, err
	}
	return next, nil
}

// prepare has the model summarise the request in the background, once for each overlay in use.
func (x *roundTrip) prepare(o overlay, opts compact.Options) {
	// With no overlay yet, the first reply tells the conversation from others that open alike.
	since := x.prefixes[min(max(o.covers-1, x.opening()), len(x.prefixes)-1)]
	turns := len(turnsOf(x.messages))
	if _, begun := x.derived.preparing.get(since); begun || turns-opts.KeepRecent <= max(o.summarised, opts.KeepFirst) {
		return
	}
	started := x.background.TryGo(func() error {
		if err := beside.Catch(func() error { return x.summarise(opts) }); err != nil && x.lifetime.Err() == nil {
			x.Notify(fmt.Sprintf("the model wrote no summary, so quotes will stand in: %v", err))
		}
		return nil
	})
	if started {
		x.derived.preparing.put(since, true)
	}
}

func (x *roundTrip) summarise(opts compact.Options) (err error) {
	if opts.Model, err = x.project.model(); err != nil {
		return err
	}
	next, err := x.compact(x.lifetime, opts)
	if next.covers > 0 {
		x.derived.prepared.put(x.prefixes[next.covers-1], next)
	}
	return err
}

// compact returns an overlay of the whole request, or none if no turn of it is summarised.
func (x *roundTrip) compact(ctx context.Context, opts compact.Options) (overlay, error) {
	session, err := readSession(rawOf(x.messages), x.arrived, x.project)
	if err != nil {
		return overlay{}, err
	}
	result, err := x.project.compact(ctx, session, opts)
	if err != nil || result.State.Block == nil {
		return overlay{}, err
	}
	for _, warning := range result.Warnings {
		x.Notify(warning.Error())
	}
	// A slice would hold on to the whole history.
	messages := lists.Map(result.Messages, func(raw json.RawMessage) message { return parseMessage(bytes.Clone(raw)) })
	return overlay{covers: len(x.messages), messages: alternating(messages), summarised: result.State.Block.KeepCompacted.End}, nil
}

// alternating puts a reply between the summary, which is a user's message, and a
// neighbour that is no reply. The chat templates of some models refuse any other order.
func alternating(messages []message) []message {
	at := slices.IndexFunc(messages, message.isSummary)
	if at < 0 {
		return messages
	}
	filler := parseMessage([]byte(`{"role":"assistant","content":"Understood."}`))
	if at+1 < len(messages) && messages[at+1].role == "user" {
		messages = slices.Insert(messages, at+1, filler)
	}
	if at > 0 && messages[at-1].role == "tool" {
		messages = slices.Insert(messages, at, filler)
	}
	return messages
}
