package chat

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// Sizes in tokens.
const (
	// assumedWindow stands in for an unknown window until a request overflows.
	assumedWindow = 128_000
	// roomyWindow is the least that has room for more than the barest instructions.
	roomyWindow = 4096
	// promptTokens is about what the instructions take.
	promptTokens = 512
	// editsTokens is the room for a reply's new lines.
	editsTokens       = 3072
	leastAnswerTokens = 128
	// leastRoom is the least that a request must have left for entries and items.
	leastRoom = 96
	// afterthoughts allows for the schema's hint and the note of a second ask.
	afterthoughts = 96
)

// plan returns the next part of a turn, and the items that are left after it.
func (c *Client) plan(ctx context.Context, req loop.Request, entries []memory.Entry, items []item) (part, []item, error) {
	req.Entries = entries
	p, room := c.frame(ctx, req)
	if room < leastRoom {
		return p, nil, fmt.Errorf("%w: a window of %d tokens has no room for the prompt, an input and an answer; 4096 is enough",
			ErrContextFull, p.window)
	}

	// Entries may take half the room, or whatever the items leave.
	forEntries := room / 2
	if batch, rest := take(items, forEntries); len(rest) == 0 {
		forEntries = max(forEntries, room-tokens.Estimate(userMessage(req, c.protocol, nil, 0, batch)))
	}
	if c.protocol == Rewrite {
		// What is shown has to be written out again.
		forEntries = min(forEntries, p.answerTokens*3/4)
	}
	for _, entry := range entries {
		cost := tokens.Estimate(renderEntry(c.protocol, p.shown+1, entry))
		if forEntries -= cost; forEntries < 0 {
			break
		}
		p.shown++
		room -= cost
	}
	var rest []item
	p.items, rest = take(items, room)
	return p, rest, nil
}

// frame returns a part that shows nothing yet, and the tokens that are left in
// it for entries and items.
func (c *Client) frame(ctx context.Context, req loop.Request) (p part, room int) {
	p = part{Request: req, window: cmp.Or(Window(ctx, c.model), assumedWindow)}
	free := p.window - promptTokens
	p.answerTokens = min(editsTokens, free/4)
	if c.protocol == Rewrite {
		whole := 0
		for _, entry := range req.Entries {
			whole += tokens.Estimate(renderEntry(Rewrite, 0, entry))
		}
		p.answerTokens = min(editsTokens+whole*3/2, free/3)
	}
	total := unpadded(p.window-p.answerTokens) - afterthoughts
	if ceiling := int(c.ceiling.Load()); ceiling > 0 {
		total = min(total, ceiling)
	}
	return p, total - c.request(p, nil).Tokens()
}

// shrink answers an overflow, and reports false if requests can get no smaller.
// If the overflow taught the model its window, that is enough. Otherwise later
// requests get half the room.
func (c *Client) shrink(ctx context.Context, p part) bool {
	if window := Window(ctx, c.model); window > 0 && window < p.window {
		return true
	}
	sent := c.request(p, nil).Tokens()
	p.shown, p.items = 0, nil
	fixed := c.request(p, nil).Tokens()
	room := (sent - fixed) / 2
	if room < 2*leastRoom {
		return false
	}
	c.ceiling.Store(int64(fixed + room))
	return true
}

// ChunkChars returns the size in characters of the largest chunk that goes in
// one request beside a full memory of budget characters. Step copes with any
// size; a chunk that fits loses less work when a run is interrupted.
func (c *Client) ChunkChars(ctx context.Context, budget int) int {
	// Transcripts mix prose with code, and come to about three characters a token.
	const charsPerToken, leastChars = 3, 500
	_, room := c.frame(ctx, loop.Request{Budget: budget})
	room = max(room-budget/charsPerToken, room/2)
	return max(room*charsPerToken, leastChars)
}
