package tests

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runningProxy is a "mem proxy" on a free port of loopback.
type runningProxy struct {
	// url is the base URL that it printed.
	url string
	// stop interrupts it, requires a clean exit, and returns its standard error.
	stop func() string
}

func (u *user) startProxy(upstream string, args ...string) runningProxy {
	u.t.Helper()
	var stderr bytes.Buffer
	cmd := u.command(append([]string{"proxy", "--listen", "127.0.0.1:0", "--upstream", upstream}, args...)...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(u.t, err)
	require.NoError(u.t, cmd.Start())
	stop := sync.OnceValue(func() string {
		_ = cmd.Process.Signal(os.Interrupt)
		err := cmd.Wait()
		assert.NoError(u.t, err, stderr.String())
		return stderr.String()
	})
	u.t.Cleanup(func() { stop() })
	url, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(u.t, err)
	return runningProxy{strings.TrimSpace(url), stop}
}

// windowServer is a chat server that refuses what its window cannot hold, as llama.cpp does.
type windowServer struct {
	t   testing.TB
	url string
	// window is in tokens of tokenBytes each. It tells its window when asked only if open is set.
	window, tokenBytes int
	open               bool

	mu        sync.Mutex
	accepted  []sentRequest
	overflows int
}

// sentRequest is a request as the server got it.
type sentRequest struct {
	raw      string
	Messages []json.RawMessage
	Tools    []json.RawMessage
	Stream   bool
}

// continues reports whether the request's messages start with all those of another, byte for byte.
func (r sentRequest) continues(before sentRequest) bool {
	return len(r.Messages) >= len(before.Messages) &&
		slices.EqualFunc(r.Messages[:len(before.Messages)], before.Messages, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
}

func newWindowServer(t testing.TB, window int) *windowServer {
	s := &windowServer{t: t, window: window, tokenBytes: 4, open: true}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	mux.HandleFunc("GET /props", func(w http.ResponseWriter, _ *http.Request) {
		if s.open {
			fmt.Fprintf(w, `{"default_generation_settings":{"n_ctx":%d}}`, s.window)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL + "/v1"
	return s
}

func (s *windowServer) complete(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	request, tokens := sentRequest{raw: string(raw)}, len(raw)/s.tokenBytes
	assert.NoError(s.t, json.Unmarshal(raw, &request))
	s.mu.Lock()
	if tokens > s.window {
		s.overflows++
	} else {
		s.accepted = append(s.accepted, request)
	}
	s.mu.Unlock()
	if tokens > s.window {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":{"type":"exceed_context_size_error","n_prompt_tokens":%d,"n_ctx":%d}}`, tokens, s.window)
		return
	}
	writeCompletion(w, request.Stream, s.answer(request), tokens)
}

// answer returns the pieces of a reply: a call for a file that the user names, or else words about the last message.
func (s *windowServer) answer(request sentRequest) []object {
	var last struct {
		Role, Content string
		Calls         []struct{ ID string } `json:"tool_calls"`
		CallID        string                `json:"tool_call_id"`
	}
	var unanswered []string
	for _, raw := range request.Messages {
		before := last.Role
		last.Content, last.Calls, last.CallID = "", nil, ""
		_ = json.Unmarshal(raw, &last) // a list of parts has no text to go by
		assert.False(s.t, last.Role == "user" && (before == "user" || before == "tool"), "strict templates want a reply in between")
		if last.Role == "tool" && assert.Contains(s.t, unanswered, last.CallID, "a result with no call") {
			unanswered = unanswered[1:]
			continue
		}
		assert.Empty(s.t, unanswered, "a call with no result")
		for _, call := range last.Calls {
			unanswered = append(unanswered, call.ID)
		}
	}
	path := regexp.MustCompile(`src/\S+`).FindString(last.Content)
	if last.Role == "user" && path != "" && len(request.Tools) > 0 {
		call := func(piece object) object { piece["index"] = 0; return object{"tool_calls": []object{piece}} }
		return []object{
			call(object{"id": "call-" + path, "type": "function", "function": object{"name": "read_file", "arguments": ""}}),
			call(object{"function": object{"arguments": `{"path":`}}), call(object{"function": object{"arguments": `"` + path + `"}`}}),
		}
	}
	subject, _, _ := strings.Cut(last.CallID+last.Content, "\n")
	return []object{{"content": "I have seen to "}, {"content": subject[:min(len(subject), 40)]}}
}

func writeCompletion(w http.ResponseWriter, stream bool, pieces []object, promptTokens int) {
	completion := func(kind string, choices ...object) []byte {
		data, _ := json.Marshal(object{"id": "1", "object": kind, "created": 1, "model": "live", "choices": choices,
			"usage": object{"prompt_tokens": promptTokens, "completion_tokens": 1, "total_tokens": promptTokens + 1}})
		return data
	}
	pieces[0]["role"] = "assistant"
	if stream {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, piece := range pieces {
			fmt.Fprintf(w, "data: %s\n\n", completion("chat.completion.chunk", object{"index": 0, "delta": piece}))
		}
		fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", completion("chat.completion.chunk", object{"index": 0, "delta": object{}, "finish_reason": "stop"}))
		return
	}
	whole := pieces[0]
	for _, piece := range pieces[1:] {
		if calls, ok := piece["tool_calls"].([]object); ok {
			function := whole["tool_calls"].([]object)[0]["function"].(object)
			function["arguments"] = fmt.Sprint(function["arguments"], calls[0]["function"].(object)["arguments"])
		} else {
			whole["content"] = fmt.Sprint(whole["content"], piece["content"])
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(completion("chat.completion", object{"index": 0, "message": whole, "finish_reason": "stop"}))
}

// seen returns the requests that fitted, and the number that did not.
func (s *windowServer) seen() (accepted []sentRequest, overflows int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.accepted), s.overflows
}

func (s *windowServer) last() sentRequest {
	accepted, _ := s.seen()
	return accepted[len(accepted)-1]
}

// breaks counts the requests that do not continue the one before, each of which costs a server its cache.
func breaks(requests []sentRequest) (n int) {
	for i := 1; i < len(requests); i++ {
		if !requests[i].continues(requests[i-1]) {
			n++
		}
	}
	return n
}

// chatter is an agent that sends its whole history.
type chatter struct {
	t        testing.TB
	url      string
	messages []object
}

const agentsKey = "key-of-the-agent"

// post sends a body to a proxy, with headers given as names and values in turn.
func post(t testing.TB, url, body string, headers ...string) (status int, answer string) {
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+agentsKey)
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if !assert.NoError(t, err) {
		return 0, ""
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	assert.NoError(t, err)
	return response.StatusCode, string(data)
}

// says sends a user's message, and keeps the reply. It returns the body that it sent.
func (c *chatter) says(text string) string {
	c.messages = append(c.messages, object{"role": "user", "content": text})
	body, _ := json.Marshal(object{"model": "live", "messages": c.messages})
	status, answer := post(c.t, c.url+"/chat/completions", string(body))
	var reply struct{ Choices []struct{ Message object } }
	if assert.Equal(c.t, http.StatusOK, status, answer) && assert.NoError(c.t, json.Unmarshal([]byte(answer), &reply)) {
		c.messages = append(c.messages, reply.Choices[0].Message)
	}
	return string(body)
}

// works sends requests of about 100 tokens each.
func (c *chatter) works(turns int) {
	for range turns {
		c.says(fmt.Sprintf("Check report %d.\n%s", len(c.messages), liveFiller(90)))
	}
}
