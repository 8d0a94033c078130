//go:build linux

package realhosts

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// madeUpKey is the only key that an agent is given.
const madeUpKey = "made-up-key"

// object is a JSON object.
type object = map[string]any

// reply is one turn of the model's: a call of a tool, or else text.
type reply struct {
	text string
	tool string
	args object
	// code is the input of a tool that takes a program, and no arguments.
	code string
	// tokens is what the model claims to have read. Many make an agent compact.
	tokens int
	// status, if set, is that of an error which takes the reply's place.
	status int
}

// request is what an agent sent.
type request struct {
	header http.Header
	body   object
}

// text returns every string in the request, each on a line of its own.
func (r request) text() string { return strings.Join(stringsIn(r.body), "\n") }

func stringsIn(value any) (found []string) {
	switch v := value.(type) {
	case string:
		found = append(found, v)
	case []any:
		for _, element := range v {
			found = append(found, stringsIn(element)...)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			found = append(found, stringsIn(v[key])...)
		}
	}
	return found
}

// tools returns the names of the tools that the request offers.
func (r request) tools() []string {
	names := toolNames(r.body["tools"])
	input, _ := r.body["input"].([]any)
	for _, item := range input {
		if item, _ := item.(object); item["type"] == "additional_tools" {
			names = append(names, toolNames(item["tools"])...)
		}
	}
	return names
}

// toolNames reads a list of tools in any of the four APIs' shapes.
func toolNames(value any) (names []string) {
	switch v := value.(type) {
	case []any:
		for _, tool := range v {
			names = append(names, toolNames(tool)...)
		}
	case object:
		for _, key := range []string{"tools", "function", "functionDeclarations"} {
			if inner, ok := v[key]; ok {
				return toolNames(inner)
			}
		}
		name, _ := cmp.Or(v["name"], v["type"]).(string)
		names = append(names, name)
	}
	return names
}

// model is a mock of the four APIs that the agents speak. It follows a script
// when it is offered tools. Other requests are for titles and summaries, or mem's own.
type model struct {
	url string
	// aside answers a request that offers no tools.
	aside func(request) string

	mu       sync.Mutex
	status   int
	replies  []reply
	scripted []request
	all      []request
}

// newModel starts a model, which writes each request to a file in dir.
func newModel(t *testing.T, dir string) *model {
	require.NoError(t, os.Mkdir(dir, 0o700))
	m := &model{aside: func(request) string { return "<state_snapshot>The shop's prices were worked on.</state_snapshot>" }}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api := apiAt(r.URL.Path)
		data, err := io.ReadAll(r.Body)
		req := request{header: r.Header}
		if api == nil || err != nil || json.Unmarshal(data, &req.body) != nil {
			http.NotFound(w, r)
			return
		}
		n, answer := m.answer(req)
		assert.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.json", n)), data, 0o600))
		if answer.status != 0 {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(answer.status)
			fmt.Fprint(w, encode(object{"error": object{"code": answer.status, "message": http.StatusText(answer.status)}}))
			return
		}
		answer.tokens = cmp.Or(answer.tokens, 1000)
		api(w, req, fmt.Sprintf("mock%03d", n), answer)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// answer returns a request's number and its reply.
func (m *model) answer(r request) (int, reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.all = append(m.all, r)
	if len(r.tools()) == 0 || len(m.replies) == 0 {
		return len(m.all), reply{text: m.aside(r), status: m.status}
	}
	next := m.replies[0]
	m.replies, m.scripted = m.replies[1:], append(m.scripted, r)
	return len(m.all), next
}

func (m *model) script(replies []reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replies, m.scripted = replies, nil
}

// fail makes the model answer with an error whatever the script does not.
func (m *model) fail(status int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status = status
}

// answered returns the requests that the last script answered.
func (m *model) answered() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.scripted
}

// requests returns every request so far.
func (m *model) requests() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.all
}
