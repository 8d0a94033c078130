package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
)

// maxReplyBytes is far above any real answer, and bounds what a broken server
// or command can make us hold.
const maxReplyBytes = 16 << 20

// exchange is go-openai's HTTP client for one request. It adds the optional
// fields and keeps the raw reply, because the library's errors lose the body,
// the headers and any error that comes with status 200.
type exchange struct {
	http     *http.Client
	optional map[field]any

	status int
	header http.Header
	body   []byte
	// err is why there is no whole reply.
	err error
}

// post sends one request. An error means that no reply came.
func (s *Server) post(ctx context.Context, body requestBody) (*exchange, error) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()

	x := &exchange{http: s.http, optional: body.optional}
	config := openai.DefaultConfig(s.config.APIKey)
	config.BaseURL, config.HTTPClient = s.base.String(), x
	_, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, body.core)
	switch {
	case x.err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("no answer within %v: %w", s.config.Timeout, ctx.Err())
	case x.err != nil:
		if wrapper, ok := errors.AsType[*url.Error](x.err); ok {
			x.err = wrapper.Err
		}
		return nil, &failure{class: transient, cause: x.err}
	case x.status == 0:
		return nil, err
	}
	return x, nil
}

// Do implements [openai.HTTPDoer].
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	var object map[string]json.RawMessage
	if err := json.NewDecoder(req.Body).Decode(&object); err != nil {
		return nil, err
	}
	for name, value := range x.optional {
		object[string(name)] = jsonscan.MustMarshal(value)
	}
	merged, err := http.NewRequestWithContext(req.Context(), req.Method, req.URL.String(), bytes.NewReader(jsonscan.MustMarshal(object)))
	if err != nil {
		return nil, err
	}
	merged.Header = req.Header

	res, err := x.http.Do(merged)
	if x.err = err; err != nil {
		return nil, err
	}
	defer res.Body.Close()
	x.status, x.header = res.StatusCode, res.Header
	x.body, x.err = io.ReadAll(io.LimitReader(res.Body, maxReplyBytes))
	return &http.Response{StatusCode: x.status, Header: x.header, Body: io.NopCloser(bytes.NewReader(x.body))}, x.err
}

// completion is the part of a reply that matters here. go-openai's own type
// fails on harmless oddities and has no place for errors.
type completion struct {
	Error   *json.RawMessage `json:"error"`
	Choices []struct {
		Message      openai.ChatCompletionMessage `json:"message"`
		FinishReason string                       `json:"finish_reason"`
		Error        *json.RawMessage             `json:"error"`
	} `json:"choices"`
	Usage counts `json:"usage"`
	// reasoned says that the reply shows reasoning outside the content.
	reasoned bool
}

// counts are a reply's token counts, zero where they are missing or make no sense.
type counts struct{ PromptTokens, CompletionTokens int }

func (c *counts) UnmarshalJSON(data []byte) error {
	var raw struct {
		Prompt     int32 `json:"prompt_tokens"`
		Completion int32 `json:"completion_tokens"`
	}
	if json.Unmarshal(data, &raw) == nil {
		*c = counts{int(max(raw.Prompt, 0)), int(max(raw.Completion, 0))}
	}
	return nil
}

// completion returns the reply if it has a choice and no error, and else a [failure].
func (x *exchange) completion() (*completion, *failure) {
	if x.status/100 != 2 {
		return nil, newFailure(x.status, x.header, x.body)
	}
	var done completion
	err := json.Unmarshal(x.body, &done)
	if len(done.Choices) > 0 {
		done.Error = cmp.Or(done.Error, done.Choices[0].Error)
	}
	if done.Error != nil {
		var inner struct{ Code int }
		_ = json.Unmarshal(*done.Error, &inner) // The code is often a word, or absent.
		return nil, newFailure(cmp.Or(inner.Code, x.status), x.header, *done.Error)
	}
	if err != nil || len(done.Choices) == 0 {
		return nil, &failure{class: notAnAPI, status: x.status, body: string(x.body)}
	}
	done.reasoned = reasoningField().Match(x.body)
	return &done, nil
}

// reasoningField matches reasoning, or a count of it where the server withholds the
// text. Inside a JSON string the quotes would be escaped, so it finds only keys.
var reasoningField = text.Pattern(`"reasoning(?:_content)?"\s*:\s*"[^"]|"reasoning_tokens"\s*:\s*[1-9]`)

func (c *completion) content() string {
	message := c.Choices[0].Message
	parts := []string{message.Content}
	for _, part := range message.MultiContent {
		if part.Type == openai.ChatMessagePartTypeText {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, "")
}

// answer returns the model's whole answer, and reports whether it reasoned first.
func (c *completion) answer() (text string, reasoned bool, err error) {
	text, reasoned, err = answerOf(c.content())
	reasoned = reasoned || c.reasoned
	switch choice := c.Choices[0]; {
	case slices.Contains([]string{"length", "max_tokens", "error", "abort"}, choice.FinishReason):
		return "", reasoned, errCutOff
	case choice.Message.Refusal != "", choice.FinishReason == "content_filter", choice.FinishReason == "refusal":
		return "", reasoned, errRefusal
	case choice.FinishReason == "tool_calls":
		return "", reasoned, badReply("it was a tool call")
	case errors.Is(err, errEmpty) && reasoned:
		return "", true, errOnlyReasoning
	}
	return text, reasoned, err
}
