package transcript

import (
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// Responses reads tool calls and their output as OpenAI's Responses API lists them.
type Responses struct {
	Builder   *Builder
	processes map[string]*Invocation // the commands still running, by process id
}

// Item reads an item that is not a message.
func (r *Responses) Item(v jsonscan.Value, line int) {
	b, id := r.Builder, v.Get("call_id").Str()
	switch kind := v.Get("type"); kind.Str() {
	case "function_call", "custom_tool_call":
		name := v.Get("name").Str()
		if namespace := v.Get("namespace").Str(); strings.HasPrefix(namespace, "mcp__") {
			name = strings.TrimSuffix(namespace, "__") + "__" + name
		}
		r.Call(id, name, v.First("arguments", "input"))
	case "local_shell_call":
		b.Call(id, "local_shell", v.Get("action"))
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		r.output(id, TextOf(v.Get("output")))
	case "web_search_call": // the server runs it, and its result is not recorded
		if query := v.Get("action").First("query", "url"); query.Exists() {
			b.Whole.plainCall(b.Origin, "web_search", "query", query.Str())
			b.addCall(b.Origin, Invocation{Tool: "web_search", Text: query.Str()})
		}
	case "reasoning", "agent_message", "tool_search_call", "tool_search_output", "image_generation_call",
		"compaction", "compaction_summary", "context_compaction", "ghost_snapshot":
	default:
		b.SkipUnknown(line, "item type", kind)
	}
}

// Call adds a call.
func (r *Responses) Call(id, name string, input jsonscan.Value) {
	b := r.Builder
	b.Call(id, name, input)
	if name != "write_stdin" {
		return
	}
	// This waits on a command that outlasted its own call, so what comes back,
	// the exit code above all, is that command's.
	if input.Kind() == jsonscan.String {
		input, _ = b.arguments.Parse([]byte(input.Str())) // broken arguments name no process
	}
	if command := r.processes[Plain(input.Get("session_id"))]; command != nil {
		b.calls[id] = command
	}
}

func (r *Responses) output(id, raw string) {
	b := r.Builder
	if strings.HasPrefix(raw, `{"output":`) {
		if v, err := b.arguments.Parse([]byte(raw)); err == nil && v.Get("metadata").Exists() {
			b.Result(id, v.Get("output").Str(), v.Get("metadata").Get("exit_code").Int() != 0)
			return
		}
	}
	call := b.callFor(id)
	output, failed := ExitStatus(raw)
	header := raw[:len(raw)-len(output)]
	if process, ok := Between(header, "Process running with session ID ", "\n"); ok {
		r.StillRunning(id, process, output)
		return
	}
	if header == "" && (call.Action == memory.ActionRun || call.Action == memory.ActionEdit) {
		// The tool never started, or was stopped.
		start := output[:min(len(output), 100)]
		failed = text.ContainsAny(start, " failed", "failed to", "failed in sandbox", "aborted", "rejected", "execution error")
	}
	b.Result(id, output, failed)
}

// StillRunning adds the output so far of a command that has no exit code yet.
func (r *Responses) StillRunning(id, process, output string) {
	if r.processes == nil {
		r.processes = map[string]*Invocation{}
	}
	r.processes[strings.Clone(process)] = r.Builder.callFor(id)
	r.Builder.Output(id, strings.TrimSpace(output)+"\n(still running)", false)
}

// ExitStatus takes off the lines that OpenAI's tools put before a command's output, and
// reports whether they tell of a failure.
func ExitStatus(raw string) (output string, failed bool) {
	if !text.HasAnyPrefix(raw, "Exit code", "Chunk ID: ", "Wall time: ", "Command: ", "Process ") {
		return raw, false
	}
	header, output, ok := strings.Cut(raw, "\nOutput:")
	if !ok {
		header, _, _ = strings.Cut(raw, "\n")
		output = raw
	}
	for line := range strings.Lines(header) {
		if text.HasAnyPrefix(line, "Exit code", "Process exited with code ") {
			failed = strings.ContainsAny(line, "123456789")
		}
	}
	return output, failed
}
