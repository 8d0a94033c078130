package host

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

// Most of Codex's models have one tool, which runs JavaScript that calls the others.
// Newer rollouts have an event for each inner call. In older ones, the calls are
// read from the script and the results from what it printed.

// codexScript is a script that has not given its output yet.
type codexScript struct {
	source string
	// reported says that events have told of its calls.
	reported bool
}

// scriptItem reads the call or the output of a script, and reports whether v is one.
// A script gives no row until its output comes, since only then is it known whether events will.
func (c *codexReader) scriptItem(v jsonscan.Value) bool {
	id := v.Get("call_id").Str()
	switch script := c.scripts[id]; {
	case v.Get("type").Is("custom_tool_call") && v.Get("name").Is("exec"):
		c.scripts[id] = &codexScript{source: v.Get("input").Str()}
		c.b.Hold(len(c.scripts[id].source))
	case script != nil:
		delete(c.scripts, id)
		c.scriptOutput(id, script, v.Get("output"))
	default:
		return false
	}
	return true
}

func (c *codexReader) scriptOutput(id string, script *codexScript, output jsonscan.Value) {
	b := c.b
	printed := lists.Map(slices.Collect(output.Items()), transcript.TextOf)
	if len(printed) == 0 {
		printed = []string{output.Str()}
	}
	status, first, _ := strings.Cut(printed[0], "Output:\n")
	if printed[0] = first; first == "" {
		printed = printed[1:]
	}
	threw := strings.HasPrefix(status, "Script failed")

	calls, understood := scriptCalls(script.source)
	if script.reported {
		// No event tells of the other tools, such as the plan's.
		calls = slices.DeleteFunc(calls, func(call scriptCall) bool {
			return text.HasAnyPrefix(call.tool, "exec_command", "shell", "write_stdin", "apply_patch", "mcp__")
		})
		printed, threw = nil, false
	} else if !understood || len(calls) == 0 {
		// The calls that are known count, but the output may be any other's.
		for i, call := range calls {
			b.Block = i + 1
			c.tools.Call(id+"-"+strconv.Itoa(i), call.tool, transcript.ValueOf(call.input))
		}
		b.Block = 0
		b.Call(id, "exec", transcript.ValueOf(script.source))
		b.Output(id, strings.Join(printed, "\n"), threw)
		return
	}
	if len(printed) != len(calls) && len(calls) > 0 {
		// What belongs to which call cannot be told. An error is most often the last one's.
		printed = append(make([]string, len(calls)-1), strings.Join(printed, "\n"))
	}
	for i, call := range calls {
		inner := id + "-" + strconv.Itoa(i)
		b.Block = i
		c.tools.Call(inner, call.tool, transcript.ValueOf(call.input))
		c.innerResult(inner, call, printed[i], threw && i == len(calls)-1, strings.HasPrefix(status, "Script completed"))
	}
}

// innerResult adds what a script printed for one call: the call's whole result as JSON, or only its output.
func (c *codexReader) innerResult(id string, call scriptCall, printed string, threw, completed bool) {
	result := jsonscan.Of([]byte(printed)) // plain output has no members
	switch output := result.Get("output").Str(); {
	case result.Get("exit_code").Exists():
		c.b.Output(id, output, result.Get("exit_code").Int() != 0)
	case result.Get("session_id").Exists():
		c.tools.StillRunning(id, transcript.Plain(result.Get("session_id")), output)
		c.unfinished[call.command()] = id
	case printed != "" || threw:
		output, failed := transcript.ExitStatus(printed)
		c.b.Output(id, output, failed || threw || output == printed && c.b.Ran(id) && shell.HasErrorLine(output))
	case !completed:
		c.unfinished[call.command()] = id
	}
}

// innerCall reads the event of a call that a script made. A direct call has one too, which only repeats it.
func (c *codexReader) innerCall(item jsonscan.Value, at time.Time, line int) {
	b, id, kind := c.b, item.Get("id").Str(), item.Get("type").Str()
	if len(c.scripts) == 0 && !strings.HasPrefix(id, "exec-") || b.HasCall(id) || c.inherited ||
		kind != "CommandExecution" && kind != "FileChange" && kind != "McpToolCall" {
		return
	}
	b.Begin(id, at, line)
	output, late := item.Get("stdout").Str()+item.Get("stderr").Str(), false
	switch kind {
	case "CommandExecution":
		command := commandLine(item.Get("command"))
		output = cmp.Or(item.Get("aggregated_output").Str(), output)
		if late = c.unfinished[command] != ""; late {
			id = c.unfinished[command]
			delete(c.unfinished, command)
			break
		}
		dir := item.Get("cwd").Str()
		if address, err := url.Parse(dir); err == nil && address.Scheme == "file" {
			dir = address.Path
		}
		b.Call(id, "exec_command", transcript.ValueOf(map[string]string{"cmd": command, "workdir": dir}))
	case "FileChange":
		b.Call(id, "apply_patch", transcript.ValueOf(patchOf(item.Get("changes"))))
	case "McpToolCall":
		b.Call(id, "mcp__"+item.Get("server").Str()+"__"+item.Get("tool").Str(), item.Get("arguments"))
		output = transcript.TextOf(item.Get("result").Get("content")) + item.Get("error").Get("message").Str()
	}
	status := item.Get("status")
	b.Output(id, output, item.Get("exit_code").Int() != 0 || status.Is("failed") || status.Is("declined"))
	for _, script := range c.scripts {
		script.reported = script.reported || !late
	}
}

// patchOf writes an event's changes as the patch that made them.
func patchOf(changes jsonscan.Value) string {
	var patch strings.Builder
	for path, change := range changes.Members() {
		heading := patchUpdate
		if change.Get("type").Is("delete") {
			heading = patchDelete
		}
		patch.WriteString(heading + path.Str() + "\n")
		if moved := change.Get("move_path").Str(); moved != "" {
			patch.WriteString(patchMove + moved + "\n")
		}
		patch.WriteString(change.Get("unified_diff").Str() + "\n")
		if change.Get("type").Is("add") {
			patch.WriteString("+" + strings.ReplaceAll(change.Get("content").Str(), "\n", "\n+") + "\n")
		}
	}
	return patch.String()
}
