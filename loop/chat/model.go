package chat

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/memory"
)

// Model answers one request. It retries what is worth retrying, so its errors
// are final. An answer that is empty, cut off or a refusal is an error that wraps
// [loop.ErrBadReply]. The response's Usage counts even when there is an error.
type Model interface {
	Complete(context.Context, Request) (Response, error)
}

// Window returns the number of tokens that the model's requests and answers may
// hold together, or zero if that is not known. A model tells it by having the
// method Window(context.Context) int.
func Window(ctx context.Context, model Model) int {
	if m, ok := model.(interface{ Window(context.Context) int }); ok {
		return m.Window(ctx)
	}
	return 0
}

// The failures that a caller may want to tell apart.
var (
	// ErrContextFull says that a request does not fit the model's window.
	ErrContextFull = errors.New("the model's context is full")
	// ErrKey says that the server wants a key, or another one.
	ErrKey = errors.New("the server did not accept the API key")
	// ErrQuota says that the account has nothing left to spend.
	ErrQuota = errors.New("the account's quota or credit is spent")
)

// Request is a conversation for a model to continue. It never offers tools.
type Request struct {
	Messages []Message
	// Temperature is left to the server when nil.
	Temperature *float64
	// Thinking lets a reasoning model think before it answers.
	Thinking bool
	// Slot pins the request to one of llama.cpp's slots, when not nil.
	Slot *int
	// MaxTokens caps the answer. Zero leaves it to the model.
	MaxTokens int

	// shape is the form of a gated reply, for a server that can enforce it.
	shape *shape
}

// Message is one message of a request.
type Message struct {
	// Role is "system", "user", "assistant" or "tool".
	Role    string
	Content string
	// Calls are an assistant message's tool calls, and CallID is the call that a
	// tool message answers.
	Calls  []Call
	CallID string
}

// Call is a tool call that the conversation already holds.
type Call struct {
	ID, Name string
	// Arguments is a JSON object.
	Arguments string
}

// Response is a model's whole answer, without its reasoning.
type Response struct {
	Text string
	// Usage is the server's own count where it gives one, and else an estimate.
	Usage memory.Usage
}
