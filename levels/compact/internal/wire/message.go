// Package wire reads messages in OpenAI's and Anthropic's forms, groups them
// into session turns, and writes turns out again so that either API accepts them.
package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
)

// Form is the dialect of a message.
type Form int

// The forms. A message of text alone is the same in both dialects.
const (
	Plain Form = iota
	OpenAI
	Anthropic
)

// The roles of a message. A developer's message counts as the system's, and a
// tool's as the user's, as in Anthropic's form.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
)

// Kind is the type of a part.
type Kind int

// The kinds of parts.
const (
	Text Kind = iota
	Image
	Call
	Result
	Thinking
	Other
)

// Message is a view of one message. Nothing is decoded until it is asked for.
type Message struct {
	Role  string
	Parts []*Part
	// Index is the message's place in the conversation.
	Index int

	value jsonscan.Value
	form  Form
	// legacy marks a role or a way of calling that neither API takes any longer.
	legacy bool
}

// Part is one block of a message's content, one tool call or one tool result.
type Part struct {
	Kind Kind
	// ID pairs a call with its result.
	ID string
	// Answer is a call's result, or nil if it never got one.
	Answer *Part
	// Of is the message that holds the part.
	Of *Message

	value jsonscan.Value
}

// Parse reads one message. The result refers to raw.
func Parse(raw json.RawMessage) (*Message, error) {
	value, err := new(jsonscan.Parser).Parse(raw)
	if err != nil {
		return nil, err
	}
	m := &Message{value: value, Role: value.Get("role").Str()}
	switch m.Role {
	case "tool", "function":
		m.Role, m.form, m.legacy = User, OpenAI, m.Role == "function"
		m.add(Result, value.Get("tool_call_id").Str()+value.Get("tool_call_ids").Head().Str(), value)
		return m, nil
	case "human":
		m.Role, m.legacy = User, true
	case "developer":
		m.Role = System
	case System, User, Assistant:
	case "":
		return nil, errors.New("no role")
	default:
		return nil, fmt.Errorf("unknown role %q", m.Role)
	}
	for _, part := range blocks(value.Get("content")) {
		m.addBlock(part)
	}
	if refusal := value.Get("refusal"); len(m.Parts) == 0 && refusal.Kind() == jsonscan.String {
		m.add(Text, "", refusal) // a message needs content, and this is all that it said
	}
	for call := range value.Get("tool_calls").Items() {
		m.form = OpenAI
		m.add(Call, call.Get("id").Str(), call)
	}
	if call := value.Get("function_call"); call.Exists() {
		m.form, m.legacy = OpenAI, true
		m.add(Call, "", call)
	}
	return m, nil
}

// blocks returns the blocks of some content, which may be a lone string or block.
func blocks(content jsonscan.Value) []jsonscan.Value {
	if kind := content.Kind(); kind == jsonscan.String || kind == jsonscan.Object {
		return []jsonscan.Value{content}
	}
	return slices.Collect(content.Items())
}

func (m *Message) addBlock(block jsonscan.Value) {
	kind, form := classify(block)
	if form != Plain {
		m.form = form
	}
	var id string
	if kind == Call || kind == Result {
		id = block.First("tool_use_id", "id").Str()
	}
	m.add(kind, id, block)
}

func (m *Message) add(kind Kind, id string, value jsonscan.Value) {
	if kind == Call && m.Role != Assistant || kind == Result && m.Role != User {
		kind, id = Result, "\x00" // answers no call, and so is left out
	}
	m.Parts = append(m.Parts, &Part{Kind: kind, ID: id, Of: m, value: value})
}

func classify(block jsonscan.Value) (Kind, Form) {
	switch block.Get("type").Str() {
	case "", "text", "input_text", "output_text":
		return Text, Plain
	case "image":
		return Image, Anthropic
	case "image_url":
		return Image, OpenAI
	case "tool_use":
		return Call, Anthropic
	case "tool_result":
		return Result, Anthropic
	case "thinking", "redacted_thinking":
		return Thinking, Anthropic
	case "document", "search_result", "server_tool_use", "web_search_tool_result":
		return Other, Anthropic
	case "input_audio", "file", "refusal":
		return Other, OpenAI
	}
	return Other, Plain
}

// Text returns the message's prose, without tool calls and results.
func (m *Message) Text() string {
	return strings.Join(lists.Map(m.only(Text), (*Part).Text), "\n")
}

// Text returns the text of a text part or of a result.
func (p *Part) Text() string {
	if p.Kind != Result {
		return textOf(p.value)
	}
	content := p.value.Get("content")
	texts := lists.Without(lists.Map(blocks(content), textOf), []string{""})
	if len(texts) == 0 && content.Kind() == jsonscan.Object && !content.Get("type").Exists() {
		return string(content.Raw()) // a tool's structured output
	}
	return strings.Join(texts, "\n")
}

// textOf returns the text of a block, which may be a bare string.
func textOf(block jsonscan.Value) string { return block.Str() + block.First("text", "thinking").Str() }

// Attachments returns the blocks of a result that are not text.
func (p *Part) Attachments() []*Part {
	var parts []*Part
	for _, block := range blocks(p.value.Get("content")) {
		if kind, _ := classify(block); kind != Text {
			parts = append(parts, &Part{Kind: kind, Of: p.Of, value: block})
		}
	}
	return parts
}

// Failed reports whether a result is marked as an error.
func (p *Part) Failed() bool { return p.value.Get("is_error").Bool() }

// function returns the object that holds a call's name and arguments.
func (p *Part) function() jsonscan.Value {
	if f := p.value.First("function", "custom"); f.Exists() {
		return f
	}
	return p.value
}

// Name returns the name of the tool that a call is to.
func (p *Part) Name() string {
	return cmp.Or(p.function().Get("name").Str(), "tool")
}

// Arguments returns a call's arguments as a JSON object, with each string in
// them passed through edit, if that is not nil. Arguments that are no object
// become the one member of one.
func (p *Part) Arguments(edit func(string) string) json.RawMessage {
	args := p.function().First("input", "arguments")
	if args.Kind() == jsonscan.String {
		s := args.Str()
		if inner := jsonscan.Of([]byte(s)); inner.Kind() == jsonscan.Object {
			args = inner
		} else if strings.TrimSpace(s) == "" {
			args = jsonscan.Value{}
		}
	}
	switch {
	case !args.Exists():
		return json.RawMessage("{}")
	case args.Kind() != jsonscan.Object:
		return object(member{"input", rewrite(args, edit)})
	}
	return rewrite(args, edit)
}
