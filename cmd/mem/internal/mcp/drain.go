package mcp

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mem-engine/mem/internal/disk"
)

// drainWait is how long calls may go on once the client has closed its end.
const drainWait = 3 * time.Second

// draining is a transport that holds back the end of the input until the calls
// already read have been answered. The SDK drops them, so a script that pipes
// in its requests would get no answers, and a last note would be lost.
type draining struct{ sdk.Transport }

func (d draining) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := d.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &drainingConn{Connection: conn, open: map[jsonrpc.ID]bool{}}, nil
}

type drainingConn struct {
	sdk.Connection

	mu   sync.Mutex
	open map[jsonrpc.ID]bool
}

func (c *drainingConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	// A subscription is a call that is never answered.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.mu.Lock()
		c.open[request.ID] = true
		c.mu.Unlock()
	}
	if err != nil {
		disk.PollFor(ctx, drainWait, c.drained) // What is still open then goes unanswered.
	}
	return message, err
}

func (c *drainingConn) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		delete(c.open, response.ID)
		c.mu.Unlock()
	}
	return err
}

func (c *drainingConn) drained() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.open) == 0
}
