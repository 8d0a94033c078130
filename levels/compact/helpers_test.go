package compact_test

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// object is a JSON object.
type object = map[string]any

func encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// talk is a made-up conversation. Its methods write OpenAI's form.
type talk []json.RawMessage

func (c talk) add(messages ...object) talk {
	c = slices.Grow(slices.Clip(c), len(messages))
	for _, m := range messages {
		c = append(c, encode(m))
	}
	return c
}

func (c talk) user(text string) talk { return c.add(object{"role": "user", "content": text}) }

func (c talk) assistant(text string) talk { return c.add(object{"role": "assistant", "content": text}) }

func toolCall(id, tool string, arguments object) object {
	return object{"id": id, "type": "function", "function": object{"name": tool, "arguments": string(encode(arguments))}}
}

func (c talk) calls(calls ...object) talk {
	return c.add(object{"role": "assistant", "content": nil, "tool_calls": calls})
}

func (c talk) result(id, output string) talk {
	return c.add(object{"role": "tool", "tool_call_id": id, "content": output})
}

// uses adds one turn: a call and its result.
func (c talk) uses(tool string, arguments object, output string) talk {
	id := fmt.Sprintf("call_%d", len(c))
	return c.calls(toolCall(id, tool, arguments)).result(id, output)
}

// exchanges adds turns numbered from..to-1, each a question and its answer.
func (c talk) exchanges(from, to int) talk {
	for i := from; i < to; i++ {
		c = c.user(fmt.Sprintf("question %03d", i)).assistant(fmt.Sprintf("answer %03d", i))
	}
	return c
}

// model is a scripted chat.Model that keeps its requests.
type model struct {
	summarise, merge  func(chat.Request) (string, error)
	window            int
	summaries, merges []chat.Request
}

// newModel returns a model that numbers its replies.
func newModel() *model {
	m := &model{}
	m.summarise = func(chat.Request) (string, error) { return fmt.Sprintf("NOTES-%d", len(m.summaries)), nil }
	m.merge = func(chat.Request) (string, error) { return fmt.Sprintf("MERGED-%d", len(m.merges)), nil }
	return m
}

func (m *model) Window(context.Context) int { return m.window }

func (m *model) Complete(_ context.Context, req chat.Request) (chat.Response, error) {
	answer, log := m.summarise, &m.summaries
	if req.Temperature != nil {
		answer, log = m.merge, &m.merges
	}
	*log = append(*log, req)
	text, err := answer(req)
	return chat.Response{Text: text, Usage: memory.Usage{Calls: 1}}, err
}

func says(text string) func(chat.Request) (string, error) {
	return func(chat.Request) (string, error) { return text, nil }
}

func fails(err error) func(chat.Request) (string, error) {
	return func(chat.Request) (string, error) { return "", err }
}

// sent returns all the text in some requests.
func sent(requests ...chat.Request) string {
	var b strings.Builder
	for _, req := range requests {
		for _, m := range req.Messages {
			b.WriteString(m.Content + "\n")
			for _, call := range m.Calls {
				b.WriteString(call.Arguments + "\n")
			}
		}
	}
	return b.String()
}

// options keeps the given numbers of turns. The model may be nil.
func options(m *model, first, recent int) compact.Options {
	opts := compact.DefaultOptions()
	opts.KeepFirst, opts.KeepRecent = first, recent
	if m != nil {
		opts.Model = m
	}
	return opts
}

// engines runs a test with a model and without.
func engines(t *testing.T, test func(*testing.T, *model)) {
	t.Run("model", func(t *testing.T) { test(t, newModel()) })
	t.Run("no model", func(t *testing.T) { test(t, nil) })
}

// run compacts, requires success, and passes the state through JSON as an agent that saves it would.
func run(t testing.TB, messages talk, state compact.State, opts compact.Options) compact.Result {
	t.Helper()
	result, err := compact.Compact(t.Context(), messages, state, opts)
	require.NoError(t, err)
	saved := encode(result.State)
	result.State = compact.State{}
	require.NoError(t, json.Unmarshal(saved, &result.State))
	return result
}

// first is the first compaction of a session.
func first(t testing.TB, messages talk, opts compact.Options) compact.Result {
	t.Helper()
	return run(t, messages, compact.State{}, opts)
}

// loaded returns the result's messages as one text.
func loaded(result compact.Result) string {
	var b strings.Builder
	for _, m := range result.Messages {
		b.Write(m)
	}
	return b.String()
}

// summaryMessage returns the text of the one message that holds the summary.
func summaryMessage(t testing.TB, result compact.Result) string {
	t.Helper()
	var found []string
	for _, raw := range result.Messages {
		var m struct{ Content string }
		if json.Unmarshal(raw, &m) == nil && strings.HasPrefix(m.Content, "[mem:begin]") {
			found = append(found, m.Content)
		}
	}
	require.Len(t, found, 1)
	return found[0]
}

// recorder is a compact.Recorder in memory.
type recorder struct {
	runs   []compact.Run
	states map[memory.SHA][]compact.State
}

func (r *recorder) Record(_ context.Context, run compact.Run) error {
	r.runs = append(r.runs, run)
	return nil
}

func (r *recorder) Cached(_ context.Context, request memory.SHA) (memory.Memory, error) {
	for _, run := range r.runs {
		if run.Request == request {
			return run.Turns[len(run.Turns)-1].Memory, nil
		}
	}
	return memory.Memory{}, nil
}

func (r *recorder) Save(_ context.Context, session memory.SHA, state compact.State) error {
	if r.states == nil {
		r.states = map[memory.SHA][]compact.State{}
	}
	r.states[session] = append(r.states[session], state)
	return nil
}

func (r *recorder) States(_ context.Context, session memory.SHA) iter.Seq2[compact.State, error] {
	return func(yield func(compact.State, error) bool) {
		for _, state := range slices.Backward(r.states[session]) {
			if !yield(state, nil) {
				return
			}
		}
	}
}

// requireOpenAI checks the rules by which OpenAI's API refuses a list of messages.
func requireOpenAI(t testing.TB, messages []json.RawMessage) {
	t.Helper()
	open := map[string]bool{}
	for _, raw := range messages {
		var m struct {
			Role    string
			Content json.RawMessage
			CallID  string `json:"tool_call_id"`
			Calls   *[]struct {
				ID, Type string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
		require.NoError(t, json.Unmarshal(raw, &m), "%s", raw)
		require.Contains(t, []string{"system", "developer", "user", "assistant", "tool"}, m.Role)
		require.NotRegexp(t, `"type":"(tool_use|tool_result|thinking|image)"`, string(m.Content))
		if m.Calls == nil {
			require.NotContains(t, []string{"", "null", "[]"}, string(m.Content), "no content: %s", raw)
		}
		if m.Role == "tool" {
			require.True(t, open[m.CallID], "a result that follows no call: %s", raw)
			delete(open, m.CallID)
			continue
		}
		require.Empty(t, open, "calls without results before %s", raw)
		if m.Calls != nil {
			require.NotEmpty(t, *m.Calls)
			for _, call := range *m.Calls {
				require.True(t, call.ID != "" && !open[call.ID] && call.Type == "function" && call.Function.Name != "", "%s", raw)
				open[call.ID] = true
			}
		}
	}
	require.Empty(t, open, "calls without results at the end")
}

// requireAnthropic does the same for Anthropic's API.
func requireAnthropic(t testing.TB, messages []json.RawMessage) {
	t.Helper()
	open, used := map[string]bool{}, map[string]bool{}
	for i, raw := range messages {
		var m struct {
			Role    string
			Content json.RawMessage
		}
		require.NoError(t, json.Unmarshal(raw, &m))
		require.True(t, m.Role == "user" || m.Role == "assistant" && i > 0, "%s", raw)
		require.NotContains(t, string(raw), `"tool_calls"`)
		var blocks []struct {
			Type, Text, ID string
			Input          object
			CallID         string `json:"tool_use_id"`
		}
		if m.Content[0] != '"' {
			require.NoError(t, json.Unmarshal(m.Content, &blocks), "%s", raw)
			require.NotEmpty(t, blocks, "%s", raw)
		}
		require.NotEqual(t, `""`, string(m.Content))
		for len(blocks) > 0 && blocks[0].Type == "tool_result" {
			require.True(t, open[blocks[0].CallID] && m.Role == "user", "a result that follows no call: %s", raw)
			delete(open, blocks[0].CallID)
			blocks = blocks[1:]
		}
		require.Empty(t, open, "calls whose results do not start %s", raw)
		for _, block := range blocks {
			require.NotContains(t, []string{"tool_result", "image_url"}, block.Type, "%s", raw)
			require.False(t, block.Type == "text" && strings.TrimSpace(block.Text) == "", "%s", raw)
			if block.Type == "tool_use" {
				require.Regexp(t, `^[\w-]+$`, block.ID)
				require.True(t, !used[block.ID] && block.Input != nil, "%s", raw)
				open[block.ID], used[block.ID] = true, true
			}
		}
	}
	require.Empty(t, open, "calls without results at the end")
}
