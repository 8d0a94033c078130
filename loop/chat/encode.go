package chat

import (
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"
)

// fields is a set of the optional fields of a request.
type fields uint

const (
	fieldMaxTokens fields = 1 << iota
	fieldMaxCompletionTokens
	fieldTemperature
	fieldResponseFormat
	fieldReasoningEffort
	fieldTemplateKwargs
	fieldSlot
	fieldGrammar
	fieldReasoning
	fieldPlugins

	// extensions are the fields that OpenAI's API does not have.
	extensions = fieldTemplateKwargs | fieldSlot | fieldGrammar | fieldReasoning | fieldPlugins
)

// name returns the JSON key of a single field.
func (f fields) name() string {
	return map[fields]string{
		fieldMaxTokens:           "max_tokens",
		fieldMaxCompletionTokens: "max_completion_tokens",
		fieldTemperature:         "temperature",
		fieldResponseFormat:      "response_format",
		fieldReasoningEffort:     "reasoning_effort",
		fieldTemplateKwargs:      "chat_template_kwargs",
		fieldSlot:                "id_slot",
		fieldGrammar:             "grammar",
		fieldReasoning:           "reasoning",
		fieldPlugins:             "plugins",
	}[f]
}

// requestBody is a request in one server's dialect. The optional fields stand
// apart, because go-openai lacks some, omits a zero temperature, and refuses
// others on the strength of the model's name alone.
type requestBody struct {
	core     openai.ChatCompletionRequest
	optional map[fields]any
}

// reasoningTokens is added to the cap of a model that thinks, since servers
// count the thinking against it.
const reasoningTokens = 8192

// encode writes a request for the server, without the fields that it has rejected.
func (k knowledge) encode(req Request) requestBody {
	body := requestBody{core: openai.ChatCompletionRequest{Model: k.name}, optional: map[fields]any{}}
	set := func(field fields, value any) bool {
		if k.rejected&field != 0 {
			return false
		}
		body.optional[field] = value
		return true
	}
	for _, message := range req.Messages {
		body.core.Messages = append(body.core.Messages, encodeMessage(message))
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
		Role: message.Role, Content: neutralize(message.Content), ToolCallID: message.CallID,
	}
	if encoded.Content == "" && len(message.Calls) == 0 {
		// go-openai would leave the key out, which servers reject.
		encoded.Content = "(empty)"
	}
	for _, call := range message.Calls {
		encoded.ToolCalls = append(encoded.ToolCalls, openai.ToolCall{
			ID: call.ID, Type: openai.ToolTypeFunction,
			Function: openai.FunctionCall{Name: call.Name, Arguments: neutralize(call.Arguments)},
		})
	}
	return encoded
}
