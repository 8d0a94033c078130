package compact

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/levels/compact/internal/wire"
	"github.com/mem-engine/mem/memory"
)

// The first lines of the message that holds a summary.
const (
	preamble = "Part of this session was compacted. This is a record of it, not a new request."
	movedOn  = " What the user asked above is done or replaced, unless this record shows it open: the live request is the user's latest."
)

// lateInstructions is how many of the system's messages outlive their compacted turns.
const lateInstructions = 8

// load sets the result's messages, taking kept turns from the caller's own.
func (c *compaction) load(result *Result) {
	result.State, result.Parts = c.state, c.parts
	form := [...]wire.Form{AsGiven: wire.Plain, OpenAI: wire.OpenAI, Anthropic: wire.Anthropic}[c.opts.Form]
	w := wire.NewWriter(c.conversation, form)

	var block memory.Block
	if c.state.Block != nil {
		block = *c.state.Block
		result.Summary, result.Contract = block.KeepCompacted.Summary, c.contract()
	}
	span := block.KeepCompacted.Range
	for i, t := range append(slices.Clip(c.turns), c.pending) {
		if span.Contains(i) {
			if i == span.Start {
				c.writeSummary(w, block, result.Contract)
			}
			continue
		}
		for _, m := range t.Prompts {
			// The block's summary covers what any earlier summary did.
			superseded := c.state.Block != nil && (c.messages[m.Index].Summary || i < span.End && ownSummary(m) != "")
			if !superseded {
				w.Message(m)
			}
		}
		switch {
		case t.Reply == nil:
		case block.KeepRecent != nil && block.KeepRecent.Contains(i):
			w.Reply(t.Turn, cutOutput)
		default:
			w.Reply(t.Turn, func(whole string) string { return whole })
		}
	}
	result.Messages, result.System = w.Messages, w.System()
}

// writeSummary writes what is loaded in place of the compacted turns.
func (c *compaction) writeSummary(w *wire.Writer, block memory.Block, contract string) {
	span := block.KeepCompacted.Range
	var system []*wire.Message
	for _, t := range c.turns[span.Start:span.End] {
		for _, m := range t.Prompts {
			if m.Role == wire.System {
				system = slices.DeleteFunc(system, func(earlier *wire.Message) bool { return earlier.Text() == m.Text() })
				system = append(system, m)
			}
		}
	}
	for _, m := range system[max(0, len(system)-lateInstructions):] {
		w.Message(m)
	}

	lead := preamble
	if asks(c.turns[:span.Start]...) && asks(c.turns[span.Start:block.Turns()]...) {
		lead += movedOn
	}
	body := paragraphs(lead, marker.Defuse(block.KeepCompacted.Summary))
	if contract != "" {
		body = paragraphs(body, summaryEnd, contract)
	}
	if !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	w.Say(marker.Begin + "\n" + body + marker.End)
}

// ownSummary returns what is between the markers of a message that
// writeSummary made, and "" for any other.
func ownSummary(m *wire.Message) string {
	body, ok := strings.CutPrefix(m.Text(), marker.Begin+"\n")
	if m.Role != wire.User || !ok || !strings.HasPrefix(body, preamble) || !strings.HasSuffix(body, marker.End) {
		return ""
	}
	return strings.TrimSuffix(body, marker.End)
}
