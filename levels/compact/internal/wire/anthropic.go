package wire

import (
	"encoding/json"

	"github.com/mem-engine/mem/internal/lists"
)

// anthropicReply writes the reply, and one user message that starts with all its results.
func (w *Writer) anthropicReply(t *Turn, ids map[*Part]string, cut func(string) string) {
	var content []json.RawMessage
	for _, part := range t.Reply.Parts {
		if part.Kind == Call {
			content = append(content, w.toolUse(part, ids[part]))
		} else if block := w.block(part); block != nil {
			content = append(content, block)
		}
	}
	if len(content) > 0 {
		if len(w.Messages) == 0 {
			w.Say(opening)
		}
		w.write(t.Reply, content, member{"tool_calls", nil})
	}

	results := lists.Map(t.callsByResult(), func(call *Part) json.RawMessage { return w.toolResult(call.Answer, ids[call], cut) })
	for _, carrier := range t.Carriers {
		results = append(results, w.content(carrier.Parts)...)
	}
	switch {
	case len(t.Carriers) > 0:
		w.write(t.Carriers[0], results)
	case len(results) > 0:
		w.Messages = append(w.Messages, userMessage(array(results)))
	}
}

func (w *Writer) toolUse(call *Part, id string) json.RawMessage {
	return w.objectOf(call, []member{{"type", quote("tool_use")}, {"id", quote(id)}, {"name", quote(call.Name())}, {"input", call.Arguments(nil)}})
}

func (w *Writer) toolResult(result *Part, id string, cut func(string) string) json.RawMessage {
	members := []member{{"type", quote("tool_result")}, {"tool_use_id", quote(id)}}
	if result == nil {
		return object(append(members, member{"content", quote(NoResult)}, member{"is_error", json.RawMessage("true")})...)
	}
	whole := result.Text()
	if text := cut(whole); text != whole || !w.native(result.Of) {
		content := quote(text)
		if attached := w.content(result.Attachments()); len(attached) > 0 {
			if text != "" {
				attached = append([]json.RawMessage{content}, attached...)
			}
			content = array(asBlocks(attached))
		}
		members = append(members, member{"content", content})
	}
	return w.objectOf(result, members)
}

// objectOf returns the part with the members set, if its own bytes can be kept, and else the members alone.
func (w *Writer) objectOf(p *Part, members []member) json.RawMessage {
	if w.native(p.Of) {
		return patch(p.value, members...)
	}
	return object(members...)
}
