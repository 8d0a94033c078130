package host

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// clineReader reads the messages of a Cline task. They are in Anthropic's form,
// but a call is often written as XML in the agent's text, and its result as the
// user's text. Cline puts a person's words in one of a few elements.
type clineReader struct {
	b *transcript.Builder
	// calls are the ids of the calls in XML that have no result yet, by tool.
	calls    map[string][]string
	question string // the last that the agent asked
}

var (
	// clineResult matches the line before a tool's output, and names the tool.
	clineResult = text.Pattern(`^\[(\w+)(?: for (?s:.+?))?\] Result:\s*`)
	// clineWords matches a person's words, with no more before them than the host's own lead.
	clineWords = text.Pattern(`(?s)^((?:The user|You seem|New instructions|New message|\[The user|\[TASK RESUMPTION\]|Command is still running).*?\n)?` +
		`<(task|feedback|answer|user_message)>\s*(.*?)\s*</(?:task|feedback|answer|user_message)>(?:\s*$|\n)`)
	// clineTag matches an element that starts a line, which is how a call and its arguments are written.
	clineTag = text.Pattern(`(?m)^\s*<([a-z_]+)>`)
)

func isCline(message jsonscan.Value) bool {
	if !message.Get("role").Is("user") {
		return false
	}
	start := message.Get("content").Head().Get("text").Prefix(200) + message.Get("content").Prefix(200)
	if !text.HasAnyPrefix(start, "<task>\n", "<user_message>\n", "[") {
		return false
	}
	all := transcript.TextOf(message.Get("content"))
	return clineResult().MatchString(all) || start[0] == '<' && (strings.HasSuffix(all, "\n</task>") || strings.Contains(all, "<environment_details>"))
}

func newClineReader(b *transcript.Builder) transcript.Dialect {
	// A task's folder is named after the time of its start, in milliseconds.
	if started, err := strconv.ParseInt(filepath.Base(filepath.Dir(b.Next.Source)), 10, 64); err == nil && started > 1e12 {
		b.Next.Time = transcript.Plausible(time.UnixMilli(started))
	}
	b.Rewritten = true // restoring a checkpoint drops the messages after it
	return &clineReader{b: b, calls: map[string][]string{}}
}

func (c *clineReader) setTime(message jsonscan.Value) {
	if at := transcript.TimeOf(message.Get("ts")); !at.IsZero() {
		c.b.Next.Time = at
	}
}

func (c *clineReader) User(message jsonscan.Value) {
	b, content := c.b, message.Get("content")
	c.setTime(message)
	environment := transcript.Element(transcript.TextOf(content), "environment_details")
	if _, rest, ok := strings.Cut(environment, "\n# Current Work"); ok && b.Next.Dir == "" {
		dir, _ := transcript.Between(rest, " Directory (", ") Files")
		b.SetDir(dir)
	}
	// Roo Code, a fork of Cline, also drops old messages to save room.
	b.Rewritten = b.Rewritten && !strings.Contains(environment, "<slug>")
	if message.Get("isSummary").Bool() {
		b.Summary(transcript.TextOf(content))
		return
	}
	// tool is the one whose output the next block holds. After any result, plain text is the host's.
	var tool string
	var afterResult bool
	b.EachBlock(content, func(block jsonscan.Value) {
		native, s := block.Get("type").Is("tool_result"), strings.TrimSpace(transcript.TextOf(block))
		if native {
			s = transcript.TextOf(block.Get("content"))
		}
		if header := clineResult().FindStringSubmatch(s); header != nil && tool == "" {
			tool, s, afterResult = header[1], s[len(header[0]):], true
		}
		switch id := block.Get("tool_use_id").Str(); {
		case native:
			c.result(id, cmp.Or(b.ToolOf(id), tool), s, block.Get("is_error").Bool())
			tool, afterResult = "", true
		case s == "":
		case tool != "":
			c.result(c.takeCall(tool), tool, s, false)
			tool = ""
		case c.words(s), afterResult:
		default:
			b.UserText(s)
		}
	})
}

// words adds the words of a person that s holds, and reports whether it is such a text.
func (c *clineReader) words(s string) bool {
	match := clineWords().FindStringSubmatch(s)
	if match == nil {
		return false
	}
	switch b, lead, element, words := c.b, match[1], match[2], match[3]; {
	case element == "answer":
		b.User(transcript.Answer(c.question, words), memory.ViaAnswer, "")
	case strings.HasPrefix(lead, "The user denied"):
		b.User(words, memory.ViaRejection, "")
	default:
		b.Prompt(words)
	}
	return true
}

func (c *clineReader) result(id, tool, output string, failed bool) {
	if isClineSpeech(tool) {
		c.words(output)
		return
	}
	if slices.Contains([]string{"execute_command", "write_to_file", "replace_in_file", "apply_diff", "apply_patch"}, tool) {
		// What these give always starts with the host's own words, so no file or page can pose as the user.
		denied := strings.HasPrefix(output, "The user denied")
		if denied || strings.HasPrefix(output, "Command is still running") && strings.HasSuffix(output, "</feedback>") {
			defer c.words(output)
			output, _, _ = strings.Cut(output, "<feedback>")
		}
	}
	failed = failed || text.HasAnyPrefix(output, "The user denied", "The tool execution failed", "Command failed")
	if rest, ok := strings.CutPrefix(output, "Command executed"); ok && tool == "execute_command" {
		status, printed, _ := strings.Cut(rest, "Output:")
		_, code, stated := strings.Cut(strings.ToLower(status), "exit code")
		// Older versions state no exit code, so the output has to tell.
		output, failed = printed, strings.ContainsAny(code, "123456789") || !stated && shell.HasErrorLine(printed)
	}
	c.b.Output(id, output, failed)
}

// isClineSpeech reports whether a tool is one through which the agent speaks, and whose result is the user's reply.
func isClineSpeech(tool string) bool {
	return tool == "attempt_completion" || tool == "ask_followup_question" || strings.HasPrefix(tool, "plan_mode_respon")
}

func (c *clineReader) takeCall(tool string) (id string) {
	if waiting := c.calls[tool]; len(waiting) > 0 {
		id, c.calls[tool] = waiting[0], waiting[1:]
	}
	return id
}

func (c *clineReader) Assistant(message jsonscan.Value) {
	b := c.b
	c.setTime(message)
	clear(c.calls)
	b.EachBlock(message.Get("content"), func(block jsonscan.Value) {
		if !block.Get("type").Is("tool_use") {
			c.assistantText(transcript.WithoutElement(transcript.TextOf(block), "thinking"))
			return
		}
		arguments := map[string]string{}
		for name, value := range block.Get("input").Members() {
			arguments[name.Str()] = transcript.Plain(value)
		}
		c.call(block.Get("id").Str(), block.Get("name").Str(), arguments)
	})
}

func (c *clineReader) assistantText(s string) {
	for n := 0; ; n++ {
		before, tool, inside, after := cutClineElement(s)
		arguments := map[string]string{}
		for inside != "" {
			var name, value string
			if _, name, value, inside = cutClineElement(inside); name != "" {
				arguments[name] = strings.TrimSpace(value)
			}
		}
		// Every tool's name has an underscore, and markup in an answer seldom does.
		if !strings.Contains(tool, "_") || len(arguments) == 0 {
			c.b.Assistant(s)
			return
		}
		c.b.Assistant(before)
		id := c.b.Origin + "-" + strconv.Itoa(n)
		c.calls[tool] = append(c.calls[tool], id)
		c.call(id, tool, arguments)
		s = after
	}
}

// cutClineElement cuts s around its first element that starts a line. The name is "" if there is none.
func cutClineElement(s string) (before, name, inside, after string) {
	at := clineTag().FindStringSubmatchIndex(s)
	if at == nil {
		return s, "", "", ""
	}
	name = s[at[2]:at[3]]
	inside, after, _ = strings.Cut(s[at[1]:], "</"+name+">")
	return s[:at[0]], name, inside, after
}

func (c *clineReader) call(id, tool string, arguments map[string]string) {
	if isClineSpeech(tool) {
		c.question = arguments["question"]
		c.b.NoteCall(id, tool)
		c.b.Assistant(arguments["result"] + arguments["response"] + c.question)
		return
	}
	if tool == "use_mcp_tool" {
		tool = "mcp__" + arguments["server_name"] + "__" + arguments["tool_name"]
	}
	if diff, ok := arguments["diff"]; ok {
		arguments["content"] = replacements(diff)
	}
	arguments["path"] = cmp.Or(arguments["path"], arguments["absolutePath"])
	arguments["pattern"] = cmp.Or(arguments["pattern"], arguments["regex"])
	maps.DeleteFunc(arguments, func(name, value string) bool { return value == "" || name == "task_progress" })
	c.b.Call(id, tool, transcript.ValueOf(arguments))
}

// replacements returns the new text of SEARCH and REPLACE blocks.
func replacements(diff string) string {
	var added strings.Builder
	inNew := false
	for line := range strings.Lines(diff) {
		if text.HasAnyPrefix(line, "=======", "+++++++", ">>>>>>>") {
			inNew = line[0] == '='
		} else if inNew {
			added.WriteString(line)
		}
	}
	return added.String()
}
