package proxy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/sashabaranov/go-openai"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// tap is a reply's body that keeps a copy of what passes through it.
type tap struct {
	io.ReadCloser
	copied []byte
	// done is given the copy when the body is closed.
	done func(body []byte)
	once sync.Once
}

func (t *tap) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	if len(t.copied) < maxBody {
		t.copied = append(t.copied, p[:n]...)
	}
	return n, err
}

func (t *tap) Close() error {
	t.once.Do(func() { t.done(t.copied) })
	return t.ReadCloser.Close()
}

// reply is the first choice of a completion, put together from one body or from a stream's events.
type reply struct {
	content []byte
	calls   []call
	// finished says that the model came to an end, and promptTokens is the server's count or zero.
	finished     bool
	promptTokens int
}

type call struct {
	index     int
	id, name  string
	arguments []byte
}

func parseReply(body []byte) reply {
	var r reply
	var parser jsonscan.Parser
	if whole, err := parser.Parse(body); err == nil {
		r.add(whole)
		return r
	}
	for line := range bytes.Lines(body) {
		data, isEvent := bytes.CutPrefix(line, []byte("data:"))
		if event, err := parser.Parse(data); isEvent && err == nil {
			r.add(event)
		}
	}
	return r
}

func (r *reply) add(event jsonscan.Value) {
	r.promptTokens = cmp.Or(event.Get("usage").Get("prompt_tokens").Int(), r.promptTokens)
	choice := event.Get("choices").Head()
	if choice.Get("index").Int() != 0 {
		return
	}
	r.finished = r.finished || choice.Get("finish_reason").Str() != "" || choice.Get("message").Exists() && !choice.Get("delta").Exists()
	said := choice.First("delta", "message")
	r.content = append(r.content, said.Get("content").Str()...)
	for part := range said.Get("content").Items() {
		r.content = append(r.content, part.Get("text").Str()...)
	}
	for piece := range said.Get("tool_calls").Items() {
		r.addCall(piece)
	}
}

// addCall adds a piece of a tool call. A new id starts a call, since some servers give each call the index 0.
func (r *reply) addCall(piece jsonscan.Value) {
	index, id, function := piece.Get("index").Int(), piece.Get("id").Str(), piece.Get("function")
	for i, c := range slices.Backward(r.calls) {
		if c.index == index && (id == "" || id == c.id) {
			r.calls[i].name = cmp.Or(c.name, function.Get("name").Str())
			r.calls[i].arguments = append(c.arguments, function.Get("arguments").Str()...)
			return
		}
	}
	r.calls = append(r.calls, call{index, id, function.Get("name").Str(), []byte(function.Get("arguments").Str())})
}

// message returns the reply as a client would put it in its history.
func (r reply) message() json.RawMessage {
	m := struct {
		Role    string            `json:"role"`
		Content string            `json:"content"`
		Calls   []openai.ToolCall `json:"tool_calls,omitempty"`
	}{Role: "assistant", Content: string(r.content)}
	for _, c := range r.calls {
		m.Calls = append(m.Calls, openai.ToolCall{ID: c.id, Function: openai.FunctionCall{Name: c.name, Arguments: string(c.arguments)}})
	}
	raw, _ := json.Marshal(m) // strings always encode
	return raw
}
