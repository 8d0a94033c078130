package transcript

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// Conversation is a session's main thread, with its messages whole.
type Conversation struct {
	Session string
	// System is the system prompt, a string or blocks, if the source keeps it
	// apart from the messages.
	System   json.RawMessage
	Messages []Message
	Skips    []Skip
}

// Message is one message of a conversation. An assistant's reply is one message,
// however many records its host made of it.
type Message struct {
	// JSON is the message, neither cut nor redacted: the source's own bytes if it
	// is in OpenAI's or Anthropic's form, else built in Anthropic's.
	JSON json.RawMessage
	// Rows are those that [Formats.Read] gives for the message.
	Rows []memory.Row
	// Tokens is the size of the context that the host reported here, or 0.
	Tokens int
	// Summary marks the host's own compaction summary.
	Summary bool
}

// Load reads a transcript as a conversation. Subagents are left out.
func (fs Formats) Load(ctx context.Context, path string) (Conversation, error) {
	b := fs.newBuilder(path)
	b.Whole = &Keeper{b: b}
	if err := readFile(ctx, b); err != nil {
		return Conversation{}, err
	}
	switch {
	case b.Header.Format == FormatDocument:
		return Conversation{}, unknown("a document, not a conversation")
	case b.ignored:
		return Conversation{}, errors.New("this is the transcript of one of mem's own model calls, or of a program that studies sessions")
	}
	return b.Whole.conversation(), nil
}

// FromMessages reads messages in OpenAI's or Anthropic's form, each of which
// becomes one [Message]. The rows' lines count the messages.
func (fs Formats) FromMessages(list []json.RawMessage) (Conversation, error) {
	b := fs.newBuilder("")
	b.Header.Format, b.Whole = FormatMessages, &Keeper{b: b}
	reader := messages{b: b}
	var parser jsonscan.Parser
	for i, raw := range list {
		v, err := parser.Parse(raw)
		if err != nil {
			return Conversation{}, fmt.Errorf("message %d: %w", i+1, err)
		}
		if !v.Get("role").Exists() {
			return Conversation{}, fmt.Errorf("message %d has no role", i+1)
		}
		if reader.message(v, i+1); len(b.skips) > 0 {
			return Conversation{}, fmt.Errorf("message %d: %s", i+1, b.skips[0].Reason)
		}
	}
	return b.Whole.conversation(), nil
}
