package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/toolong"
)

// class says what can be done about a failure.
type class int

const (
	permanent         class = iota
	notAnAPI                // the reply is no chat completion at all
	transient               // wait a little
	rateLimited             // wait longer
	overloaded              // wait longer still, since all of a provider's users are waiting
	loading                 // wait for the model to load
	overflow                // send less
	sharedContextFull       // send the same, but alone
	rejectedField           // send the same without a field
	moderated               // the server will not take this text, though it may take others
	badKey
	noQuota
)

// statusOverloaded is Anthropic's status for a service that has too much to do.
const statusOverloaded = 529

// failure is a request that the server did not answer with a completion.
type failure struct {
	class class
	// cause is set when no reply came, and status and body when one did.
	cause  error
	status int
	body   string
	// retryAfter is the wait that the server asked for, or zero.
	retryAfter time.Duration
	// fields are those that the server rejected.
	fields []field
	// alone says that no other request of ours was running.
	alone bool
	// misnamed is set if the server does not list the model that was asked for.
	misnamed string
}

func newFailure(status int, header http.Header, body []byte) *failure {
	f := &failure{status: status, body: string(body), retryAfter: retryAfter(header.Get("Retry-After"))}
	f.class = classify(status, f.body, f.retryAfter > 0)
	return f
}

// classify goes by wording as much as by status, since servers disagree on statuses.
func classify(status int, body string, askedToWait bool) class {
	body = strings.ToLower(body)
	switch {
	case text.ContainsAny(body, "insufficient_quota", "credit_balance_exhausted", "credit balance is too low", "billing_error",
		"spend_limit", "usage_limit_exceeded", "api usage limits", "usage_limit_reached", "hit your usage limit", "hit your limit",
		"usage limit reached", "exhausted your daily quota"),
		status == http.StatusPaymentRequired && !askedToWait:
		return noQuota
	case status == http.StatusUnauthorized, text.ContainsAny(body, "invalid_api_key", "authentication_error",
		"invalid api key", "api key not valid", "401 unauthorized", "status: 401", "http 401", `"code":401`, "unauthorized:", "not logged in", "run /login"):
		return badKey
	case strings.Contains(body, "request too large"):
		return overflow
	case status == http.StatusTooManyRequests, status == http.StatusPaymentRequired, text.ContainsAny(body, "rate_limit", "rate limit"):
		return rateLimited
	case strings.Contains(body, "context size has been exceeded"):
		return sharedContextFull
	case toolong.Reported(status, body):
		return overflow
	case text.ContainsAny(body, "content_filter", "content_policy", "moderation", "was flagged"):
		return moderated
	case status == http.StatusServiceUnavailable && strings.Contains(body, "loading model"):
		return loading
	case status == statusOverloaded, status >= 500 && strings.Contains(body, "overloaded"):
		return overloaded
	case status == http.StatusRequestTimeout, status >= 500 && status != http.StatusNotImplemented:
		return transient
	}
	return permanent
}

// blame finds the optional fields of the request that the failure is about, if
// any, and takes the key out of a reply that echoes it.
func (f *failure) blame(sent requestBody, key string) {
	// A short key is a local server's placeholder, and may be part of any word.
	if len(key) >= 8 {
		f.body = strings.ReplaceAll(f.body, key, "[key]")
	}
	if f.class != permanent || f.status != http.StatusBadRequest && f.status != http.StatusUnprocessableEntity {
		return
	}
	body := strings.ToLower(f.body)
	unknown := text.ContainsAny(body, "unknown field", "unknown param", "unknown name", "unrecognized", "unrecognised",
		"extra inputs", "extra fields", "extra_forbidden", "additional properties", "unexpected keyword", "unexpected field")
	if !unknown && !text.ContainsAny(body, "unknown", "support", "not permitted", "not allowed", "deprecated", "is too large") {
		if text.ContainsAny(body, "failed to initialize samplers", "failed to parse grammar") {
			body = string(fieldGrammar)
		} else if !strings.Contains(body, string(fieldResponseFormat)) {
			return
		}
	}
	all := slices.Collect(maps.Keys(sent.optional))
	f.fields = lists.Filter(all, func(name field) bool { return strings.Contains(body, string(name)) })
	if len(f.fields) == 0 && unknown {
		f.fields = lists.Filter(all, func(name field) bool { return slices.Contains(extensions, name) })
	}
	if len(f.fields) > 0 {
		f.class = rejectedField
	}
}

func (f *failure) Unwrap() error {
	switch f.class {
	case overflow, sharedContextFull:
		return ErrContextFull
	case moderated:
		return errRefusal
	case badKey:
		return ErrKey
	case noQuota:
		return ErrQuota
	}
	return f.cause
}

func (f *failure) Error() string {
	if unreachable(f.cause) {
		return fmt.Sprintf("cannot connect; is the server running? (%v)", f.cause)
	}
	if f.cause != nil {
		return f.cause.Error()
	}
	said := fmt.Sprintf("status %d: %s", f.status, excerpt(messageOf([]byte(f.body))))
	switch {
	case f.Unwrap() != nil:
		return fmt.Sprintf("%v (%s)", f.Unwrap(), said)
	case f.retryAfter > longestWait:
		return fmt.Sprintf("the server asks for a wait of %v (%s)", f.retryAfter.Round(time.Second), said)
	case f.class == notAnAPI:
		return fmt.Sprintf("the reply is not a chat completion; check the base URL, which usually ends in /v1 (%s)", said)
	case f.misnamed != "" && f.class == permanent && strings.Contains(strings.ToLower(f.body), "model"):
		return said + "; " + f.misnamed
	case f.status == http.StatusNotFound, strings.Contains(f.body, "Unexpected endpoint"):
		return said + "; check the model's name, and the base URL, which usually ends in /v1"
	case f.status/100 == 3:
		return said + "; redirects are not followed, so set the base URL to the final address"
	}
	return said
}

// messageOf digs the message out of an error body, in any of the usual shapes.
func messageOf(body []byte) string {
	var message string
	if json.Unmarshal(body, &message) == nil {
		return message
	}
	var object struct{ Message, Error *json.RawMessage }
	if json.Unmarshal(body, &object) == nil {
		if inner := cmp.Or(object.Message, object.Error); inner != nil {
			return messageOf(*inner)
		}
	}
	return string(body)
}

// excerpt makes what a server or a command said fit for an error message.
func excerpt(said string) string {
	return cmp.Or(text.Shorten(tidy(said), 300), "(nothing)")
}

// unreachable reports whether err is a failure to connect.
func unreachable(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial"
}
