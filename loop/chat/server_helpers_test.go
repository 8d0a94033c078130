package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// canned is one reply of a [fakeServer].
type canned struct {
	status           int
	body, retryAfter string
}

func completed(content string) canned { return counted(content, "stop", 0, 0) }

func counted(content, finish string, prompt, output int) canned {
	return canned{body: fmt.Sprintf(
		`{"created":1.5,"choices":[{"message":{"content":%s},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`,
		jsonscan.MustMarshal(content), finish, prompt, output)}
}

// fakeServer stands in for the network, so that a test can use any host's name
// without reaching it.
type fakeServer struct {
	// pages are the bodies at paths other than the completion's.
	pages map[string]string
	// replies are given in order, the last for ever, unless answer is set.
	replies []canned
	answer  func(body map[string]json.RawMessage) canned

	mu     sync.Mutex
	bodies []map[string]json.RawMessage
	asked  []string
	waits  []time.Duration
}

func (f *fakeServer) RoundTrip(req *http.Request) (*http.Response, error) {
	reply := f.reply(req)
	w := httptest.NewRecorder()
	w.Header().Set("Retry-After", reply.retryAfter)
	w.WriteHeader(cmp.Or(reply.status, http.StatusOK))
	_, err := io.WriteString(w, reply.body)
	return w.Result(), err
}

func (f *fakeServer) reply(req *http.Request) canned {
	f.mu.Lock()
	if !strings.HasSuffix(req.URL.Path, "/chat/completions") {
		defer f.mu.Unlock()
		f.asked = append(f.asked, req.URL.Path)
		if req.URL.Path == "/api/generate" {
			f.pages["/api/ps"] = f.pages["loaded"]
		}
		if page := cmp.Or(f.pages[req.URL.Path], f.pages["*"]); page != "" {
			return canned{body: page}
		}
		return canned{status: http.StatusNotFound}
	}
	var body map[string]json.RawMessage
	err := json.NewDecoder(req.Body).Decode(&body)
	f.bodies = append(f.bodies, body)
	n := len(f.bodies)
	f.mu.Unlock()
	switch {
	case err != nil:
		return canned{status: http.StatusBadRequest, body: err.Error()}
	case f.answer != nil:
		return f.answer(body)
	}
	return f.replies[min(n, len(f.replies))-1]
}

const localURL = "http://model.invalid/v1"

// at returns a client of the fake, which notes each wait instead of waiting.
func (f *fakeServer) at(t *testing.T, baseURL string) *Server {
	t.Helper()
	server, err := NewServer(ServerConfig{BaseURL: baseURL, Name: "small", APIKey: "open-sesame", Transport: f})
	require.NoError(t, err)
	server.sleep = func(_ context.Context, d time.Duration) error {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.waits = append(f.waits, d)
		return nil
	}
	return server
}

func asking(content string) Request {
	return Request{Messages: []Message{{Role: "user", Content: content}}}
}

func llamaPages(window int) map[string]string {
	return map[string]string{"/props": fmt.Sprintf(`{"default_generation_settings":{"n_ctx":%d},"total_slots":4}`, window)}
}

func ollamaPages(window int) map[string]string {
	return map[string]string{
		"/v1/models": `{"data":[{"id":"small:latest"}]}`,
		"/api/ps":    `{"models":[]}`,
		"loaded":     fmt.Sprintf(`{"models":[{"name":"small:latest","context_length":%d}]}`, window),
	}
}
