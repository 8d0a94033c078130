package chat

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// fakeModel answers with a function, and keeps the requests.
type fakeModel struct {
	answer   func(n int, req Request) (string, error)
	window   int
	requests []Request
}

// saying returns a model that gives the answers in order, and then the last for ever.
func saying(answers ...string) *fakeModel {
	return &fakeModel{answer: func(n int, _ Request) (string, error) { return answers[min(n, len(answers)-1)], nil }}
}

func (m *fakeModel) Complete(_ context.Context, req Request) (Response, error) {
	m.requests = append(m.requests, req)
	text, err := m.answer(len(m.requests)-1, req)
	return Response{Text: text, Usage: memory.Usage{Calls: 1, InputTokens: req.Tokens()}}, err
}

func (m *fakeModel) Window(context.Context) int { return m.window }

const unchanged = "<check>no</check><next>continue</next>"

func updating(lines string) string {
	return "<check>yes</check><update>\n" + lines + "\n</update><next>continue</next>"
}

func on(day int) time.Time { return time.Date(2026, time.March, day, 12, 0, 0, 0, time.UTC) }

func row(role memory.Role, day int, text string) memory.Row {
	r := memory.Row{Role: role, Text: text, Time: on(day), Session: "s"}
	r.SHA = r.Sum()
	return r
}

func entry(day int, text string) memory.Entry {
	return memory.Entry{Text: text, Date: on(day), Evidence: []memory.SHA{memory.Digest(text)}}
}

func turn(entries []memory.Entry, rows ...memory.Row) loop.Request {
	return loop.Request{
		Question: memory.Question{ID: "facts", Text: "What is known?"},
		Entries:  entries, Input: loop.Input{Rows: rows}, Budget: 4000,
	}
}

// step runs one turn whose reply is an update with the given lines.
func step(t *testing.T, protocol Protocol, req loop.Request, lines string) loop.Reply {
	t.Helper()
	model := saying(updating(lines))
	reply, err := NewClient(model, Options{Protocol: protocol}).Step(t.Context(), req)
	require.NoError(t, err)
	require.Len(t, model.requests, 1)
	return reply
}

func texts(entries []memory.Entry) []string {
	all := []string{}
	for _, e := range entries {
		all = append(all, e.Text)
	}
	return all
}
