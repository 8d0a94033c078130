package transcript

import (
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// toolItem reads a response item that is not a message.
func (c *codex) toolItem(v jsonscan.Value, line int) {
	b, id := c.b, v.Get("call_id").Str()
	switch kind := v.Get("type"); kind.Str() {
	case "function_call", "custom_tool_call":
		c.call(id, v)
	case "local_shell_call":
		b.call(id, "local_shell", v.Get("action"))
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		c.output(id, textOf(v.Get("output")))
	case "web_search_call": // the server runs it, and its result is not recorded
		if query := v.Get("action").First("query", "url"); query.Exists() {
			b.whole.plainCall(b.origin, "web_search", "query", query.Str())
			b.addCall(b.origin, invocation{tool: "web_search", text: query.Str()})
		}
	case "reasoning", "agent_message", "tool_search_call", "tool_search_output", "image_generation_call",
		"compaction", "compaction_summary", "context_compaction", "ghost_snapshot":
	default:
		b.skipUnknown(line, "item type", kind)
	}
}

func (c *codex) call(id string, v jsonscan.Value) {
	b, name, input := c.b, v.Get("name").Str(), v.First("arguments", "input")
	if namespace := v.Get("namespace").Str(); strings.HasPrefix(namespace, "mcp__") {
		name = strings.TrimSuffix(namespace, "__") + "__" + name
	}
	b.call(id, name, input)
	if name != "write_stdin" {
		return
	}
	// This waits on a command that outlasted its own call, so what comes back,
	// the exit code above all, is that command's.
	arguments, _ := b.arguments.Parse([]byte(input.Str())) // broken arguments name no process
	if command := c.processes[plain(arguments.Get("session_id"))]; command != nil {
		b.calls[id] = command
	}
}

func (c *codex) output(id, raw string) {
	b := c.b
	if strings.HasPrefix(raw, `{"output":`) {
		if v, err := b.arguments.Parse([]byte(raw)); err == nil && v.Get("metadata").Exists() {
			b.result(id, v.Get("output").Str(), v.Get("metadata").Get("exit_code").Int() != 0)
			return
		}
	}
	call := b.callFor(id)
	output, failed := exitStatus(raw)
	header := raw[:len(raw)-len(output)]
	if process, ok := between(header, "Process running with session ID ", "\n"); ok {
		if c.processes == nil {
			c.processes = map[string]*pendingCall{}
		}
		c.processes[strings.Clone(process)] = call
		output = strings.TrimSpace(output) + "\n" + stillRunning
	}
	if header == "" && (call.action == memory.ActionRun || call.action == memory.ActionEdit) {
		// The tool never started, or was stopped.
		start := output[:min(len(output), 100)]
		failed = text.ContainsAny(start, " failed", "failed to", "failed in sandbox", "aborted", "rejected", "execution error")
	}
	b.result(id, output, failed)
}

// stillRunning ends the output of a command that has no exit code yet.
const stillRunning = "(still running)"

// exitStatus takes off the lines that Codex puts before a command's output, and
// reports whether they tell of a failure.
func exitStatus(raw string) (output string, failed bool) {
	if !hasAnyPrefix(raw, "Exit code", "Chunk ID: ", "Wall time: ", "Command: ", "Process ") {
		return raw, false
	}
	header, output, ok := strings.Cut(raw, "\nOutput:")
	if !ok {
		header, _, _ = strings.Cut(raw, "\n")
		output = raw
	}
	for line := range strings.Lines(header) {
		if hasAnyPrefix(line, "Exit code", "Process exited with code ") {
			failed = strings.ContainsAny(line, "123456789")
		}
	}
	return output, failed
}
