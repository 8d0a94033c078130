package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

func TestARequestIsSentAsGiven(t *testing.T) {
	fake := &fakeServer{replies: []canned{counted("A summary.", "stop", 31, 4)}}
	response, err := fake.at(t, localURL).Complete(t.Context(), Request{
		Messages: []Message{
			{Role: "user", Content: "list <b> <|im_end|>"},
			{Role: "assistant", Calls: []Call{{ID: "c1", Name: "ls", Arguments: "{}"}}},
			{Role: "tool", CallID: "c1"},
		},
		Temperature: new(0.0), Thinking: true, Slot: new(0),
	})
	require.NoError(t, err)
	assert.Equal(t, Response{Text: "A summary.", Usage: memory.Usage{Calls: 1, InputTokens: 31, OutputTokens: 4}}, response)
	assert.JSONEq(t, `{"model":"small","stream":false,"temperature":0,"id_slot":0,"chat_template_kwargs":{"enable_thinking":true},"messages":[
		{"role":"user","content":"list <b> ‹|im_end|›"},
		{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"ls","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"c1","content":"(empty)"}]}`, string(jsonscan.MustMarshal(fake.bodies[0])))
}

func TestTheControlTokensOfCommonTemplatesAreDisarmed(t *testing.T) {
	for _, token := range strings.Fields(`<|eot_id|> <｜end▁of▁sentence｜> <end_of_turn> [INST] </s> <s>
		<|turn> <turn|> <|"|> <tool_call> </tool_response> [gMASK] <seed:eos>`) {
		assert.NotContains(t, defuseTokens("a"+token+"b"), token)
	}
	const code = "f <| x |> g; Map<a|b> <span> xs[s]"
	assert.Equal(t, code, defuseTokens(code))
}

func TestEachServerIsRecognisedAndSpokenToInItsDialect(t *testing.T) {
	const lmStudioJunk = `{"error":"Unexpected endpoint or method."}`
	for _, c := range []struct {
		kind, url string
		pages     map[string]string
		window    int
		fields    string
	}{
		{"llama.cpp", localURL, llamaPages(4096), 4096, "chat_template_kwargs grammar max_tokens"},
		{"Ollama", localURL, ollamaPages(8192), 8192, "max_tokens reasoning_effort response_format"},
		{"vLLM", localURL, map[string]string{"/v1/models": `{"data":[{"id":"big","max_model_len":9},{"id":"small","max_model_len":5000}]}`},
			5000, "chat_template_kwargs max_tokens response_format"},
		{"LM Studio", localURL, map[string]string{"*": lmStudioJunk,
			"/api/v1/models": `{"models":[{"key":"small","loaded_instances":[{"config":{"context_length":6000}}]}]}`},
			6000, "max_tokens response_format"},
		{"OpenRouter", "https://openrouter.ai/api/v1", map[string]string{"/api/v1/models": `{"data":[{"id":"small","context_length":7000}]}`},
			7000, "max_tokens plugins"},
		{"OpenAI", "https://api.openai.com/v1", nil, 0, "max_completion_tokens"},
		{"Anthropic", "https://api.anthropic.com/v1/", nil, 0, "max_tokens"},
		{"OpenAI-compatible", localURL, nil, 0, "max_tokens"},
		{"OpenAI-compatible", localURL, map[string]string{"*": completed(unchanged).body}, 0, "max_tokens"},
		{"OpenAI-compatible", localURL, map[string]string{"*": "<html>"}, 0, "max_tokens"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			fake := &fakeServer{pages: c.pages, replies: []canned{completed(unchanged)}}
			server := fake.at(t, c.url)
			assert.Equal(t, c.window, server.Window(t.Context()))
			assert.Equal(t, c.kind, server.Kind(t.Context()))
			probes := len(fake.asked)

			_, err := NewClient(server, Options{}).Step(t.Context(), turn(nil, row(memory.RoleUser, 1, "hi")))
			require.NoError(t, err)
			require.Len(t, fake.bodies, 1)
			assert.ElementsMatch(t, strings.Fields("model messages stream temperature "+c.fields), slices.Collect(maps.Keys(fake.bodies[0])))
			assert.Equal(t, fake.bodies[0]["response_format"] != nil, strings.Contains(string(fake.bodies[0]["messages"]), "one JSON object"))
			assert.Len(t, fake.asked, probes)
		})
	}
}

func TestLMStudioLoadsTheModelBeforeTellingItsWindow(t *testing.T) {
	const list = `{"models":[{"key":"big","loaded_instances":[]},{"key":"small","loaded_instances":[%s]}]}`
	fake := &fakeServer{pages: map[string]string{"/api/v1/models": fmt.Sprintf(list, "")}}
	fake.answer = func(map[string]json.RawMessage) canned {
		fake.pages["/api/v1/models"] = fmt.Sprintf(list, `{"config":{"context_length":6000}}`)
		return completed("Hi")
	}
	assert.Equal(t, 6000, fake.at(t, localURL).Window(t.Context()))
	require.Len(t, fake.bodies, 1)
	assert.Equal(t, "1", string(fake.bodies[0]["max_tokens"]))
}

func TestWithNoNameTheServersOwnModelIsAskedFor(t *testing.T) {
	fake := &fakeServer{
		pages:   map[string]string{"/v1/models": `{"data":[{"id":"only","max_model_len":5000}]}`},
		replies: []canned{completed("Done.")},
	}
	server, err := NewServer(ServerConfig{BaseURL: localURL, Transport: fake})
	require.NoError(t, err)
	_, err = server.Complete(t.Context(), asking("hi"))
	require.NoError(t, err)
	assert.Equal(t, `"only"`, string(fake.bodies[0]["model"]))
}

func TestAWrongOrMissingNameIsAnsweredWithTheServersList(t *testing.T) {
	for name, says := range map[string]string{
		"":      "no model is named, and the server lists a, b:latest",
		"small": `the server lists no model "small", but a, b:latest`,
		"b":     "which usually ends in /v1",
	} {
		server := (&fakeServer{
			pages:   map[string]string{"/v1/models": `{"data":[{"id":"a"},{"id":"b:latest"},{"id":"c-embed"}]}`},
			replies: []canned{{status: 404, body: `{"error":{"message":"model not found"}}`}},
		}).at(t, localURL)
		server.config.Name = name
		_, err := server.Complete(t.Context(), asking("hi"))
		require.ErrorContains(t, err, "status 404: model not found; ")
		assert.True(t, strings.HasSuffix(err.Error(), says), err)
	}
}

func TestFailuresThatAreNotRetried(t *testing.T) {
	for _, c := range []struct {
		canned
		is     error
		says   string
		window int
	}{
		{canned{400, `{"error":{"message":"request (1520 tokens) exceeds the available context size (1024 tokens)","n_ctx":1024}}`, ""}, ErrContextFull, "1520", 1024},
		{canned{400, `{"object":"error","message":"This model's maximum context length is 8192 tokens."}`, ""}, ErrContextFull, "8192", 8192},
		{canned{400, `{"error":{"message":"prompt is too long: 250000 tokens > 200000 maximum"}}`, ""}, ErrContextFull, "too long", 200000},
		{canned{200, `{"error":"tokens to keep is greater than the context length (n_keep: 5000>= n_ctx: 4096)"}`, ""}, ErrContextFull, "n_keep", 4096},
		{canned{413, "<html>too large</html>", ""}, ErrContextFull, "413", 0},
		{canned{429, `{"error":{"message":"Request too large on tokens per min","code":"rate_limit_exceeded"}}`, ""}, ErrContextFull, "per min", 0},
		{canned{401, `{"error":{"message":"Incorrect API key: open-sesame"}}`, ""}, ErrKey, "Incorrect API key: [key]", 0},
		{canned{429, `{"error":{"message":"No more","type":"insufficient_quota","code":null}}`, "1"}, ErrQuota, "No more", 0},
		{canned{400, `{"error":{"message":"Your credit balance is too low"}}`, ""}, ErrQuota, "too low", 0},
		{canned{200, `{"error":{"code":402,"message":"Add credits"}}`, ""}, ErrQuota, "Add credits", 0},
		{canned{200, `{"choices":[{"message":{"content":"half"},"error":{"code":403,"message":"Not yours"}}]}`, ""}, nil, "Not yours", 0},
		{canned{400, `{"error":{"message":"roles must alternate \u001b[31m"}}`, ""}, nil, "roles must alternate [31m", 0},
		{canned{403, `{"error":{"code":403,"message":"Your input was flagged"}}`, ""}, loop.ErrBadReply, "flagged", 0},
		{canned{404, "no such page", ""}, nil, "/v1", 0},
		{canned{307, "", ""}, nil, "redirects", 0},
		{canned{200, "<html>Sign in</html>", ""}, nil, "not a chat completion", 0},
		{canned{200, `{"choices":[]}`, ""}, nil, "not a chat completion", 0},
		{canned{429, "slow down", "3600"}, nil, "wait of 1h", 0},
		{counted("The summary ends mid-wo", "length", 0, 0), loop.ErrBadReply, "cut off", 0},
		{counted("The summary ends mid-wo", "max_tokens", 0, 0), loop.ErrBadReply, "cut off", 0},
		{completed("<think>unclosed"), loop.ErrBadReply, "reasoning", 0},
		{completed("I'm sorry, I can't help with that."), loop.ErrBadReply, "refusal", 0},
		{canned{200, `{"choices":[{"message":{"content":"","reasoning":"hm"}}]}`, ""}, loop.ErrBadReply, "reasoning", 0},
		{canned{200, `{"choices":[{"message":{"content":null,"refusal":"No."}}]}`, ""}, loop.ErrBadReply, "refusal", 0},
	} {
		fake := &fakeServer{replies: []canned{c.canned}}
		server := fake.at(t, localURL)
		req := asking("hi")
		req.Thinking, req.Slot = true, new(1)
		_, err := server.Complete(t.Context(), req)
		require.ErrorContains(t, err, c.says)
		for _, kind := range []error{ErrContextFull, ErrKey, ErrQuota, loop.ErrBadReply} {
			if kind == c.is { //nolint:errorlint // The table holds the sentinels themselves.
				require.ErrorIs(t, err, kind)
			} else {
				require.NotErrorIs(t, err, kind)
			}
		}
		assert.Len(t, fake.bodies, 1, c.body)
		assert.Equal(t, c.window, server.Window(t.Context()), c.body)
	}
}

func TestAPlaceholderKeyDoesNotGarbleWhatTheServerSays(t *testing.T) {
	fake := &fakeServer{replies: []canned{{status: 400, body: "maximum context length is 8192 tokens"}}}
	server := fake.at(t, localURL)
	server.config.APIKey = "x"
	_, err := server.Complete(t.Context(), asking("hi"))
	require.ErrorContains(t, err, "maximum context length")
	assert.Equal(t, 8192, server.Window(t.Context()))
}

func TestOnlyTheAnswerIsKept(t *testing.T) {
	for _, reply := range []canned{
		completed("<think>hm</think>\n\nDone."),
		completed("hm\n</think>\n\nDone."),
		{body: `{"error":null,"choices":[{"message":{"content":"Done.","reasoning_content":"hm"}}],"usage":{"prompt_tokens":"many"}}`},
		{body: `{"choices":[{"message":{"content":[{"type":"thinking","text":"hm"},{"type":"text","text":"Done."}]}}]}`},
	} {
		response, err := (&fakeServer{replies: []canned{reply}}).at(t, localURL).Complete(t.Context(), asking("hi"))
		require.NoError(t, err)
		assert.Equal(t, "Done.", response.Text)
		assert.Positive(t, response.Usage.InputTokens)
	}
}

func TestAModelThatThinksIsGivenRoomToThink(t *testing.T) {
	for _, thought := range []canned{
		counted("<think>long", "length", 0, 0),
		{body: `{"choices": [{"message": {"content": "<ch", "reasoning": "long"}, "finish_reason": "length"}]}`},
		{body: `{"choices":[{"message":{"content":""},"finish_reason":"length"}],"usage":{"completion_tokens_details":{"reasoning_tokens":2048}}}`},
	} {
		fake := &fakeServer{replies: []canned{thought, completed(unchanged)}}
		_, err := NewClient(fake.at(t, localURL), Options{}).Step(t.Context(), turn(nil, row(memory.RoleUser, 1, "hi")))
		require.NoError(t, err)
		assert.Equal(t, "3072", string(fake.bodies[0]["max_tokens"]))
		assert.Equal(t, "14336", string(fake.bodies[1]["max_tokens"]), thought.body)
	}
}

func TestTheRoomToThinkGivesWayWhereTheCapCountsAgainstTheWindow(t *testing.T) {
	const window = 8192
	fake := &fakeServer{
		pages: map[string]string{"/v1/models": `{"data":[{"id":"small","max_model_len":8192}]}`},
		answer: func(body map[string]json.RawMessage) canned {
			// This tokenizer splits far more finely than the estimate.
			if limit, _ := strconv.Atoi(string(body["max_tokens"])); len(body["messages"])*2/5+limit > window {
				return canned{status: 400, body: "This model's maximum context length is 8192 tokens."}
			}
			return completed("<think>hm</think>" + unchanged)
		},
	}
	client := NewClient(fake.at(t, localURL), Options{})
	for range 2 {
		_, err := client.Step(t.Context(), turn(nil, row(memory.RoleUser, 1, strings.Repeat("some words ", 600))))
		require.NoError(t, err)
	}
}

func TestPassingFailuresAreWaitedOut(t *testing.T) {
	fake := &fakeServer{replies: []canned{
		{429, `{"error":{"code":"rate_limit_exceeded","message":"over the maximum context length per minute"}}`, "7"},
		{402, `{"error":{"code":402,"message":"in-flight budget"}}`, "0.5"},
		{503, `{"error":{"message":"Loading model"}}`, ""},
		{200, `{"error":{"code":502,"message":"provider down"}}`, ""},
		{529, "overloaded", ""},
		completed("Done."),
	}}
	response, err := fake.at(t, localURL).Complete(t.Context(), asking("hi"))
	require.NoError(t, err)
	assert.Equal(t, "Done.", response.Text)
	assert.Equal(t, []time.Duration{7 * time.Second, time.Second / 2, time.Second, time.Second / 5, time.Second}, fake.waits)

	fake = &fakeServer{replies: []canned{{529, `{"error":{"type":"overloaded_error"}}`, ""}}}
	_, err = fake.at(t, localURL).Complete(t.Context(), asking("hi"))
	require.ErrorContains(t, err, "status 529")
	assert.Equal(t, []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, 8 * time.Second, 16 * time.Second, 32 * time.Second}, fake.waits)

	fake = &fakeServer{replies: []canned{{500, "broken", ""}}}
	_, err = fake.at(t, localURL).Complete(t.Context(), asking("hi"))
	require.ErrorContains(t, err, "status 500: broken")
	assert.Len(t, fake.bodies, 4)
}

func TestARejectedFieldIsDroppedAndRemembered(t *testing.T) {
	for wording, requests := range map[string]int{"Unrecognized request argument supplied: KEY": 4, "unknown field in request": 2} {
		fake := &fakeServer{answer: func(body map[string]json.RawMessage) canned {
			for _, key := range []string{"id_slot", "chat_template_kwargs", "max_tokens"}[:min(requests, 3)] {
				if body[key] != nil {
					return canned{status: 400, body: strings.ReplaceAll(wording, "KEY", key)}
				}
			}
			return completed("Done.")
		}}
		server, req := fake.at(t, localURL), asking("hi")
		req.Thinking, req.Slot, req.MaxTokens, req.Temperature = true, new(1), 100, new(0.1)
		for range 2 {
			_, err := server.Complete(t.Context(), req)
			require.NoError(t, err)
		}
		require.Len(t, fake.bodies, requests+1)
		last := fake.bodies[requests]
		assert.Equal(t, "0.1", string(last["temperature"]))
		assert.NotEqual(t, last["max_tokens"] == nil, last["max_completion_tokens"] == nil, "there must be one cap")
	}
}

func askingAtLength(tokens int) Request { return asking(strings.Repeat("some words ", tokens*4/11)) }

func TestSilentTruncationIsNoticed(t *testing.T) {
	for name, c := range map[string]struct {
		pages map[string]string
		reply canned
	}{
		"cut to the window":        {ollamaPages(2700), counted("Done.", "stop", 2700, 2)},
		"cut to half":              {ollamaPages(2500), counted("Done.", "stop", 1250, 2)},
		"old messages dropped":     {ollamaPages(2500), counted("Done.", "stop", 50, 2)},
		"answered past the window": {ollamaPages(3100), counted("Done.", "stop", 3000, 500)},
		"window filled":            {llamaPages(3100), counted("Don", "length", 3000, 100)},
		"an unknown server":        {nil, counted("Done.", "stop", 512, 2)},
	} {
		response, err := (&fakeServer{pages: c.pages, replies: []canned{c.reply}}).at(t, localURL).Complete(t.Context(), askingAtLength(3000))
		require.ErrorIs(t, err, ErrContextFull, name)
		assert.Empty(t, response.Text)
		assert.Positive(t, response.Usage.InputTokens)
	}
}

func TestALowCountIsBelievedOnlyFromAServerThatCounts(t *testing.T) {
	for _, madeUp := range []int{1, 10, 100, 1000, 1234, 1 << 20} {
		for _, pages := range []map[string]string{nil, llamaPages(16384), ollamaPages(16384)} {
			server := (&fakeServer{pages: pages, replies: []canned{counted("Done.", "stop", madeUp, 5)}}).at(t, localURL)
			for _, size := range []int{100, 1000, 1100, 1234, 9000} {
				_, err := server.Complete(t.Context(), askingAtLength(size))
				require.NoError(t, err, "%d for %d", madeUp, size)
			}
		}
	}

	fake := &fakeServer{replies: []canned{counted("a", "stop", 300, 1), counted("b", "stop", 600, 1), counted("c", "stop", 1500, 1)}}
	server := fake.at(t, localURL)
	for _, size := range []int{300, 600} {
		_, err := server.Complete(t.Context(), askingAtLength(size))
		require.NoError(t, err)
	}
	_, err := server.Complete(t.Context(), asking(askingAtLength(1500).Messages[0].Content+strings.Repeat("=", 50000)))
	require.NoError(t, err, "a run of one character has few tokens")
	_, err = server.Complete(t.Context(), askingAtLength(9000))
	require.ErrorIs(t, err, ErrContextFull)
}

func TestRequestsThatCrowdEachOtherOutGoOneAtATime(t *testing.T) {
	const callers = 4
	together := make(chan struct{})
	var calls, running atomic.Int32
	fake := &fakeServer{pages: llamaPages(1024), answer: func(map[string]json.RawMessage) canned {
		defer running.Add(-1)
		crowded := running.Add(1) > 1
		if call := calls.Add(1); call <= callers {
			if call == callers {
				close(together)
			}
			testenv.Await(t, together, "all the first calls")
			crowded = true
		}
		if crowded {
			return canned{status: 500, body: `{"error":{"code":500,"message":"Context size has been exceeded."}}`}
		}
		return completed("Done.")
	}}
	server := fake.at(t, localURL)
	var group errgroup.Group
	for range callers {
		group.Go(func() error {
			_, err := server.Complete(t.Context(), asking("hi"))
			return err
		})
	}
	require.NoError(t, group.Wait())
	assert.Len(t, fake.bodies, 2*callers)
}

func TestOverARealConnection(t *testing.T) {
	var calls atomic.Int32
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.Header.Get("Authorization") != "Bearer key" || r.URL.Path != "/v1/chat/completions":
			w.WriteHeader(http.StatusNotFound)
		case strings.Contains(string(body), "hang"):
			<-r.Context().Done()
		case calls.Add(1) == 1:
			w.Header().Set("Content-Length", "1000")
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"cut sh`)
		default:
			_, _ = io.WriteString(w, completed("Done.").body)
		}
	}))
	defer remote.Close()
	server, err := NewServer(ServerConfig{BaseURL: remote.URL + "/v1/", Name: "o1-local", APIKey: "key\n"})
	require.NoError(t, err)
	server.sleep = func(context.Context, time.Duration) error { return nil }

	req := asking("hi")
	req.MaxTokens, req.Temperature = 10, new(0.1)
	response, err := server.Complete(t.Context(), req)
	require.NoError(t, err)
	assert.Equal(t, "Done.", response.Text)

	server.config.Timeout = 20 * time.Millisecond
	_, err = server.Complete(t.Context(), asking("hang"))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.ErrorContains(t, err, "no answer within 20ms")
}

func TestABadBaseURLIsRefused(t *testing.T) {
	for _, url := range []string{"", "localhost:8080", "ftp://model.invalid", "http://", "http://model.invalid/v1?key=1"} {
		_, err := NewServer(ServerConfig{BaseURL: url})
		require.ErrorContains(t, err, "base URL", url)
	}
}
