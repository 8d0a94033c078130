package wire

import (
	"cmp"
	"encoding/json"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
)

// NoOutput is said for an empty result, which some servers refuse.
const NoOutput = "(no output)"

// openAIReply writes the reply, a tool message for each call, and then whatever
// came with the results that a tool message cannot hold.
func (w *Writer) openAIReply(t *Turn, ids map[*Part]string, cut func(string) string) {
	calls := lists.Map(t.Calls(), func(call *Part) json.RawMessage { return w.toolCall(call, ids[call]) })
	own := t.Reply.value.Get("tool_calls")
	switch content := w.content(t.Reply.Parts); {
	case len(calls) > 0 && !sameBlocks(own, calls):
		w.write(t.Reply, content, member{"tool_calls", array(calls)})
	case len(calls) > 0:
		w.write(t.Reply, content, member{"tool_calls", own.Raw()})
	case len(content) > 0 && own.Kind() == jsonscan.Array: // an empty list is refused
		w.write(t.Reply, content, member{"tool_calls", nil})
	case len(content) > 0:
		w.write(t.Reply, content)
	}

	var attached []json.RawMessage
	for _, call := range t.callsByResult() {
		w.Messages = append(w.Messages, w.toolMessage(call.Answer, ids[call], cut))
		if call.Answer != nil && !w.native(call.Answer.Of) {
			attached = append(attached, w.content(call.Answer.Attachments())...)
		}
	}
	if len(attached) > 0 {
		w.Messages = append(w.Messages, userMessage(array(asBlocks(attached))))
	}
	for _, carrier := range t.Carriers {
		w.Message(carrier)
	}
}

func (w *Writer) toolCall(call *Part, id string) json.RawMessage {
	if w.native(call.Of) && call.function().First("arguments", "input").Kind() == jsonscan.String {
		kind := cmp.Or(call.value.Get("type").Str(), "function")
		return patch(call.value, member{"id", quote(id)}, member{"type", quote(kind)})
	}
	function := object(member{"name", quote(call.Name())}, member{"arguments", quote(string(call.Arguments(nil)))})
	return object(member{"id", quote(id)}, member{"type", quote("function")}, member{"function", function})
}

func (w *Writer) toolMessage(result *Part, id string, cut func(string) string) json.RawMessage {
	members := []member{{"role", quote("tool")}, {"tool_call_id", quote(id)}}
	if result == nil {
		return object(append(members, member{"content", quote(NoResult)})...)
	}
	whole := result.Text()
	text := cut(whole)
	if !w.native(result.Of) {
		return object(append(members, member{"content", quote(cmp.Or(text, NoOutput))})...)
	}
	if kind := result.value.Get("content").Kind(); text != whole || kind != jsonscan.String && kind != jsonscan.Array {
		content := quote(cmp.Or(text, NoOutput))
		if attached := w.content(result.Attachments()); len(attached) > 0 {
			content = array(asBlocks(append([]json.RawMessage{content}, attached...)))
		}
		members = append(members, member{"content", content})
	}
	return patch(result.value, members...)
}
