// Package toolong knows how model servers say that a request is too long for the window.
package toolong

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// Reported reports whether a failure is an overflow. It goes by wording as much
// as by status, since servers disagree on statuses.
func Reported(status int, body string) bool {
	return status == http.StatusRequestEntityTooLarge || text.ContainsAny(strings.ToLower(body),
		"exceed_context_size_error", "context_length_exceeded", "exceeds the available context", "maximum context length",
		"exceed the configured limit", "exceeds the context", "longer than the context length",
		"greater than the context length", "trying to keep the first", "prompt is too long", "exceed context limit",
		"max_tokens must be at least 1")
}

var statedWindow = text.Pattern(`(?i)(?:n_ctx"?: ?|context length (?:is|of)(?: only)? |configured limit of |context size \(|tokens > |\d > )(\d+)`)

// Window returns the context size that an overflow's message states, or zero.
func Window(body string) int {
	match := statedWindow().FindStringSubmatch(body)
	if match == nil {
		return 0
	}
	window, _ := strconv.Atoi(match[1])
	return window
}
