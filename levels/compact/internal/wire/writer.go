package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
)

// NoResult stands in for the result of a call that never got one.
const NoResult = "(no result: the call was interrupted)"

// opening is said for the user where a conversation starts with the assistant,
// which Anthropic's API does not allow.
const opening = "(The conversation starts here.)"

// Writer builds a list of messages in one form. A message that is already valid
// in that form is passed on byte for byte; one that needs mending keeps the
// members that we know nothing of; one in the other form is translated.
type Writer struct {
	// Messages is what has been written.
	Messages []json.RawMessage

	form, source Form
	system       []json.RawMessage
	ids          map[string]bool
}

// NewWriter returns a writer of the conversation's turns, in the given form or,
// if that is Plain, in the conversation's own. The system prompt is written first.
func NewWriter(c *Conversation, form Form) *Writer {
	if form == Plain {
		form = max(c.Form, OpenAI)
	}
	w := &Writer{Messages: []json.RawMessage{}, form: form, source: c.Form, ids: map[string]bool{}}
	for _, m := range c.System {
		w.Message(m)
	}
	return w
}

// System returns the system prompt in Anthropic's form, which keeps it apart
// from the messages. It is nil if there is none, and in OpenAI's form.
func (w *Writer) System() json.RawMessage {
	switch {
	case len(w.system) == 0:
		return nil
	case len(w.system) == 1 && w.system[0][0] == '"':
		return w.system[0]
	}
	return array(asBlocks(w.system))
}

// Say writes a user's message.
func (w *Writer) Say(text string) { w.Messages = append(w.Messages, userMessage(quote(text))) }

// Message writes a message of the user or the system, without any results in it.
func (w *Writer) Message(m *Message) {
	content := w.content(m.Parts)
	switch {
	case len(content) == 0:
	case m.Role == System && w.form == Anthropic:
		w.system = append(w.system, content...)
	default:
		w.write(m, content)
	}
}

// Reply writes a turn's reply and then a result for each of its calls. The text
// of each result is passed through cut.
func (w *Writer) Reply(t *Turn, cut func(string) string) {
	ids := map[*Part]string{}
	for _, call := range t.Calls() {
		ids[call] = w.id(call)
	}
	if w.form == Anthropic {
		w.anthropicReply(t, ids, cut)
	} else {
		w.openAIReply(t, ids, cut)
	}
}

// native reports whether a message's own bytes can be the basis of what is written.
func (w *Writer) native(m *Message) bool {
	return !m.legacy && (m.form == w.form || m.form == Plain && (w.source == w.form || w.source == Plain))
}

// write adds m with the given content, each item of which is a block or a
// string, and with the given other members.
func (w *Writer) write(m *Message, content []json.RawMessage, others ...member) {
	own := m.value.Get("content")
	var value json.RawMessage
	switch {
	case len(content) == 0 && (!w.native(m) || own.Kind() == jsonscan.Array):
		value = json.RawMessage("null")
	case len(content) == 0, sameBlocks(own, content):
		value = rewrite(own, nil)
	case len(content) == 1 && content[0][0] == '"':
		value = content[0]
	default:
		value = array(asBlocks(content))
	}
	members := append([]member{{"content", value}}, others...)
	if w.native(m) {
		w.Messages = append(w.Messages, patch(m.value, members...))
	} else {
		w.Messages = append(w.Messages, object(append([]member{{"role", quote(m.Role)}}, members...)...))
	}
}

// sameBlocks reports whether a list of blocks is exactly that of some content.
func sameBlocks(content jsonscan.Value, list []json.RawMessage) bool {
	return slices.EqualFunc(slices.Collect(content.Items()), list, func(block jsonscan.Value, item json.RawMessage) bool {
		return block.Kind() == jsonscan.Object && bytes.Equal(block.Raw(), item)
	})
}

// asBlocks turns the strings in a list into text blocks.
func asBlocks(content []json.RawMessage) []json.RawMessage {
	out := make([]json.RawMessage, len(content))
	for i, item := range content {
		if out[i] = item; item[0] == '"' {
			out[i] = object(member{"type", quote("text")}, member{"text", item})
		}
	}
	return out
}

// content returns the parts other than calls and results, in the writer's form.
func (w *Writer) content(parts []*Part) []json.RawMessage {
	return slices.DeleteFunc(lists.Map(parts, w.block), func(block json.RawMessage) bool { return block == nil })
}

// block returns a part in the writer's form, or nil for a call, a result, or
// something that the form has no place for.
func (w *Writer) block(p *Part) json.RawMessage {
	native := w.native(p.Of)
	switch p.Kind {
	case Text:
		text := p.Text()
		switch {
		case strings.TrimSpace(text) == "": // Anthropic's API refuses these
			return nil
		case native && p.value.Get("type").Is("text"), p.value.Kind() == jsonscan.String:
			return rewrite(p.value, nil)
		}
		return quote(text)
	case Image:
		return w.image(p)
	case Thinking:
		if native && p.value.First("signature", "data").Str() != "" {
			return rewrite(p.value, nil)
		}
	case Other:
		if native {
			return rewrite(p.value, nil)
		}
		return quote("(" + p.value.Get("type").Str() + " left out)")
	}
	return nil
}

// id returns the id under which a call is written: its own, unless the API
// would refuse that.
func (w *Writer) id(call *Part) string {
	const longestForOpenAI = 40
	id := call.ID
	if w.form == Anthropic {
		id = strings.Map(func(r rune) rune {
			if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
				return r
			}
			return '_'
		}, id)
	} else if len(id) > longestForOpenAI && !w.native(call.Of) {
		id = ""
	}
	// Anthropic's ids are unique in the conversation, OpenAI's in the message.
	scope := ""
	if w.form == OpenAI {
		scope = strconv.Itoa(call.Of.Index) + " "
	}
	for n := len(w.ids); id == "" || w.ids[scope+id]; n++ {
		id = "call_mem_" + strconv.Itoa(n)
	}
	w.ids[scope+id] = true
	return id
}

// callsByResult returns the turn's calls in the order of their results, and then
// those that have none.
func (t *Turn) callsByResult() []*Part {
	return slices.Concat(t.Answered, lists.Filter(t.Calls(), func(call *Part) bool { return call.Answer == nil }))
}
