// Package scripted is a [loop.Client] that replays given replies, for tests.
package scripted

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mem-engine/mem/loop"
)

// ErrExhausted is returned for a turn past the end of the script.
var ErrExhausted = errors.New("scripted: no reply left")

// Client gives its replies in order and keeps the requests. It is safe for
// concurrent use.
type Client struct {
	mu       sync.Mutex
	replies  []loop.Reply
	requests []loop.Request
}

// New returns a client that gives the replies in order.
func New(replies ...loop.Reply) *Client { return &Client{replies: replies} }

// Step returns the next reply.
func (c *Client) Step(_ context.Context, req loop.Request) (loop.Reply, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests = append(c.requests, req)
	if len(c.requests) > len(c.replies) {
		return loop.Reply{}, ErrExhausted
	}
	return c.replies[len(c.requests)-1], nil
}

// Requests returns the requests made so far.
func (c *Client) Requests() []loop.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.requests)
}
