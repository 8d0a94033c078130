package chat

import (
	"encoding/json"
	"slices"

	openai "github.com/sashabaranov/go-openai"

	"github.com/mem-engine/mem/internal/lists"
)

// field is the JSON key of an optional field of a request.
type field string

const (
	fieldMaxTokens           field = "max_tokens"
	fieldMaxCompletionTokens field = "max_completion_tokens"
	fieldTemperature         field = "temperature"
	fieldResponseFormat      field = "response_format"
	fieldReasoningEffort     field = "reasoning_effort"
	fieldTemplateKwargs      field = "chat_template_kwargs"
	fieldSlot                field = "id_slot"
	fieldGrammar             field = "grammar"
	fieldReasoning           field = "reasoning"
	fieldPlugins             field = "plugins"
)

// extensions are the fields that OpenAI's API does not have.
var extensions = []field{fieldTemplateKwargs, fieldSlot, fieldGrammar, fieldReasoning, fieldPlugins}

// requestBody is a request in one server's dialect. The optional fields stand
// apart, because go-openai lacks some, omits a zero temperature, and refuses
// others on the strength of the model's name alone.
type requestBody struct {
	core     openai.ChatCompletionRequest
	optional map[field]any
}

// reasoningTokens is added to the cap of a model that thinks, since servers
// count the thinking against it.
const reasoningTokens = 8192

// encode writes a request for the server, without the fields that it has rejected.
func (k knowledge) encode(req Request) requestBody {
	core := openai.ChatCompletionRequest{Model: k.name, Messages: lists.Map(req.Messages, encodeMessage)}
	body := requestBody{core: core, optional: map[field]any{}}
	set := func(name field, value any) bool {
		if slices.Contains(k.rejected, name) {
			return false
		}
		body.optional[name] = value
		return true
	}

	if req.Temperature != nil {
		set(fieldTemperature, *req.Temperature)
	}
	if limit := k.outputCap(req); limit > 0 && (k.dialect == openAI || !set(fieldMaxTokens, limit)) {
		set(fieldMaxCompletionTokens, limit)
	}
	if req.Slot != nil && !k.dialect.hosted() {
		set(fieldSlot, *req.Slot)
	}

	switch k.dialect {
	case llamaCpp, vLLM, generic, lmStudio:
		if req.Thinking || k.dialect == llamaCpp || k.dialect == vLLM {
			set(fieldTemplateKwargs, map[string]bool{"enable_thinking": req.Thinking})
		}
	case ollama:
		// A model that can think does so by default, and the others reject any other effort.
		if !req.Thinking {
			set(fieldReasoningEffort, "none")
		}
	case openRouter:
		if req.Thinking {
			set(fieldReasoning, map[string]bool{"enabled": true})
		}
		// Else it drops the middle of a prompt that is too long for a small model.
		set(fieldPlugins, json.RawMessage(`[{"id":"context-compression","enabled":false}]`))
	}

	if req.shape == nil {
		return body
	}
	// Local servers run the small models, which go on for as long as they are let.
	shape := *req.shape
	shape.tokens, shape.bounded = min(shape.tokens, k.outputCap(req)), k.dialect != generic && !k.dialect.hosted()
	switch {
	case k.dialect == llamaCpp:
		set(fieldGrammar, shape.grammar())
	case shape.insist || shape.bounded:
		if set(fieldResponseFormat, shape.responseFormat()) {
			// No server shows the schema to the model.
			body.core.Messages[len(body.core.Messages)-1].Content += "\n\n" + shape.schemaHint()
		}
	}
	return body
}

// outputCap returns the cap to send, or zero for none. It stays inside the
// window, because some servers refuse a request whose cap does not.
func (k knowledge) outputCap(req Request) int {
	limit := req.MaxTokens
	if limit > 0 && (req.Thinking || k.reasons || k.dialect.hosted()) {
		limit += reasoningTokens
		if k.underestimates {
			// A cap that fills the rest of the window would overflow with any prompt.
			limit = min(limit, max(k.window-2*req.Tokens(), req.MaxTokens))
		}
	}
	if k.window > 0 && (limit > 0 || k.dialect == ollama) {
		room := max(k.window-padded(req.Tokens()), leastAnswerTokens)
		if limit == 0 || limit > room {
			return room
		}
	}
	return limit
}

func encodeMessage(message Message) openai.ChatCompletionMessage {
	encoded := openai.ChatCompletionMessage{
		Role: message.Role, Content: defuseTokens(message.Content), ToolCallID: message.CallID,
	}
	if encoded.Content == "" && len(message.Calls) == 0 {
		// go-openai would leave the key out, which servers reject.
		encoded.Content = "(empty)"
	}
	for _, call := range message.Calls {
		encoded.ToolCalls = append(encoded.ToolCalls, openai.ToolCall{
			ID: call.ID, Type: openai.ToolTypeFunction,
			Function: openai.FunctionCall{Name: call.Name, Arguments: defuseTokens(call.Arguments)},
		})
	}
	return encoded
}
