package tests

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// modelServer is a chat server on loopback whose answers a test scripts.
type modelServer struct {
	// url is the base_url of the settings.
	url string

	mu       sync.Mutex
	answer   func(chatRequest) string
	requests []chatRequest
}

// chatRequest is one completion request.
type chatRequest struct {
	// number counts from 1 since the script was set.
	number int
	// raw is the body as it was sent, and text its messages joined.
	raw, text string
}

// input returns the part of the request that is the turn's input.
func (r chatRequest) input() string {
	_, input, _ := strings.Cut(r.text, "\n<input>")
	return input
}

func newModelServer(t testing.TB, answer func(chatRequest) string) *modelServer {
	s := &modelServer{answer: answer}
	s.url = serveChat(t, s.complete)
	return s
}

// serveChat serves completions on loopback until the test ends, and returns the base_url.
func serveChat(t testing.TB, complete http.HandlerFunc) string {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", complete)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func (s *modelServer) complete(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(r.Body)
	var body struct{ Messages []struct{ Content string } }
	if err != nil || json.Unmarshal(raw, &body) != nil {
		http.Error(w, "bad request", http.StatusBadRequest)
		return
	}
	var text strings.Builder
	for _, message := range body.Messages {
		text.WriteString(message.Content + "\n")
	}
	s.mu.Lock()
	request := chatRequest{len(s.requests) + 1, string(raw), text.String()}
	s.requests = append(s.requests, request)
	answer := s.answer
	s.mu.Unlock()

	_ = json.NewEncoder(w).Encode(object{"choices": []object{{
		"finish_reason": "stop", "message": object{"role": "assistant", "content": answer(request)},
	}}})
}

// script replaces the answers, and forgets the requests so far.
func (s *modelServer) script(answer func(chatRequest) string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer, s.requests = answer, nil
}

// seen returns the requests since the script was set.
func (s *modelServer) seen() []chatRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}
