//go:build linux

package realhosts

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// api writes a reply in one maker's format. The id is new for each request.
type api func(w http.ResponseWriter, req request, id string, r reply)

func apiAt(path string) api {
	switch {
	case path == "/v1/messages":
		return anthropicMessages
	case path == "/v1/responses":
		return openAIResponses
	case path == "/v1/chat/completions":
		return openAIChat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return func(w http.ResponseWriter, _ request, _ string, r reply) { stream(w, geminiContent(r)) }
	case strings.HasSuffix(path, ":generateContent"):
		return func(w http.ResponseWriter, _ request, _ string, r reply) { respond(w, geminiContent(r)) }
	}
	return nil
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func respond(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(body))
}

// stream sends server-sent events, each named after its type if it has one.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func anthropicMessages(w http.ResponseWriter, req request, id string, r reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": r.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.args)}, "tool_use"
	}
	usage := object{"input_tokens": r.tokens, "output_tokens": 10}
	stream(w,
		object{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": req.body["model"], "content": []object{}, "usage": usage,
		}},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"})
}

func openAIResponses(w http.ResponseWriter, _ request, id string, r reply) {
	item := object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}}}
	if r.tool != "" {
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": r.tool, "namespace": "functions", "input": r.code}
	}
	usage := object{"input_tokens": r.tokens, "output_tokens": 10, "total_tokens": r.tokens + 10}
	stream(w,
		object{"type": "response.created", "response": object{"id": "resp_" + id}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": "resp_" + id, "usage": usage}})
}

func openAIChat(w http.ResponseWriter, req request, id string, r reply) {
	message, stop := object{"role": "assistant", "content": r.text}, "stop"
	if r.tool != "" {
		call := object{"index": 0, "id": "call_" + id, "type": "function", "function": object{"name": r.tool, "arguments": encode(r.args)}}
		message, stop = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	usage := object{"prompt_tokens": r.tokens, "completion_tokens": 10, "total_tokens": r.tokens + 10}
	if req.body["stream"] != true {
		respond(w, object{"id": id, "choices": []object{{"index": 0, "message": message, "finish_reason": stop}}, "usage": usage})
		return
	}
	stream(w,
		object{"id": id, "choices": []object{{"index": 0, "delta": message}}},
		object{"id": id, "choices": []object{{"index": 0, "delta": object{}, "finish_reason": stop}}, "usage": usage})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func geminiContent(r reply) object {
	part := object{"text": r.text}
	if r.tool != "" {
		part = object{"functionCall": object{"name": r.tool, "args": r.args}}
	}
	return object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": r.tokens, "candidatesTokenCount": 10, "totalTokenCount": r.tokens + 10},
	}
}
