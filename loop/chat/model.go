package chat

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/memory"
)

// Model answers one request. It retries what is worth retrying, so its errors are final.
type Model interface {
	Complete(context.Context, Request) (Response, error)
}

// ErrContextFull says that a request does not fit the model's window.
var ErrContextFull = errors.New("the model's context is full")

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
	Text  string
	Usage memory.Usage
}
