package compact

import (
	"slices"

	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/levels/compact/internal/wire"
)

// attachmentTokens is a provider's usual price for an image, whatever its bytes.
const attachmentTokens = 1500

// target is the size of context past which a compaction is due.
func (c *compaction) target() int { return int(c.opts.At * float64(c.opts.Window)) }

// due reports whether the context has passed the target, and its size if there is a window.
func (c *compaction) due() (tokens int, due bool) {
	if c.opts.Window == 0 {
		return 0, true
	}
	tokens = c.tokens()
	return tokens, tokens > c.target()
}

// tokens returns the size of the session's context: the provider's last figure
// with an estimate of what came after it. A figure from before a compaction, the
// host's or ours, is of a context that is gone.
func (c *compaction) tokens() int {
	since := 0
	if b := c.state.Block; b != nil {
		since = c.turns[b.Turns()-1].Reply.Index + 1
	}
	size := 0
	for i, m := range slices.Backward(c.messages) {
		if i < since {
			var loaded Result
			c.load(&loaded)
			return estimate(loaded)
		}
		size += messageSize(c.parsed[i])
		if m.Summary {
			for _, system := range c.conversation.System {
				size += messageSize(system)
			}
			return size
		}
		if m.Tokens > 0 {
			return size + m.Tokens
		}
	}
	return size
}

// estimate returns the tokens in a loaded session.
func estimate(r Result) int {
	size := tokens.Estimate(string(r.System))
	for _, raw := range r.Messages {
		if m, err := wire.Parse(raw); err == nil {
			size += messageSize(m)
		}
	}
	return size
}

func messageSize(m *wire.Message) int {
	size := messageTokens / 2
	for _, part := range m.Parts {
		switch part.Kind {
		case wire.Text, wire.Thinking:
			size += tokens.Estimate(part.Text())
		case wire.Result:
			size += messageTokens + tokens.Estimate(part.Text()) + attachmentTokens*len(part.Attachments())
		case wire.Call:
			size += messageTokens + tokens.Estimate(string(part.Arguments(nil)))
		default:
			size += attachmentTokens
		}
	}
	return size
}
