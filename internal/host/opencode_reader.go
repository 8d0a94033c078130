package host

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

// opencodeReader reads what "opencode export" writes, and the messages of a database.
type opencodeReader struct {
	b *transcript.Builder
	// undone is set from the message that the session was reverted to.
	undone bool
	// prompt has the texts of the last one, and replay says that the host is about to send it again.
	prompt []string
	replay bool
}

func isOpencode(v jsonscan.Value) bool {
	list := v.Get("messages")
	return v.Get("info").Get("id").Exists() && list.Kind() == jsonscan.Array && (!list.Head().Exists() || list.Head().Get("parts").Exists())
}

func (o *opencodeReader) Read(rec *transcript.Record) {
	b, info := o.b, rec.Get("info")
	if rec.Get("parts").Exists() {
		o.message(rec.Value, rec.Get("id").Str(), rec.Get("revert"), rec.LineOf)
		return
	}
	if !isOpencode(rec.Value) {
		b.Skip(rec.Line, "a record that is no export")
		return
	}
	b.SetSession(info.Get("id").Str())
	b.SetDir(info.Get("directory").Str())
	o.undone = false
	b.Next.Subagent = info.Get("parentID").Exists()
	for message := range rec.Get("messages").Items() {
		o.message(message, message.Get("info").Get("id").Str(), info.Get("revert"), rec.LineOf)
	}
}

// message reads one message. Its origin is its role and time, since a fork gives
// its copies new ids and keeps the times.
func (o *opencodeReader) message(v jsonscan.Value, id string, revert jsonscan.Value, lineOf func(jsonscan.Value) int) {
	b, info, line := o.b, v.Get("info"), lineOf(v)
	role := info.Get("role")
	o.undone = o.undone || id != "" && revert.Get("messageID").Is(id)
	if !role.Is("user") && !role.Is("assistant") {
		b.SkipUnknown(line, "role", role)
		return
	}
	at := transcript.TimeOf(info.Get("time").Get("created"))
	if !at.IsZero() {
		id = transcript.Stamp(at) + "/" + role.Str()
	}
	if number := b.Begin(id, at, line); o.undone {
		b.Rewind(number)
		return
	}
	parts := slices.Collect(v.Get("parts").Items())
	if role.Is("user") && o.isReplay(parts) {
		return
	}
	lines := make([]int, len(parts))
	for i, part := range parts {
		lines[i] = lineOf(part)
		b.Block, b.Next.Line = i, lines[i]
		o.part(info, part)
	}
	tokens := info.Get("tokens")
	b.Whole.Tokens(tokens.Get("input").Int() + tokens.Get("cache").Get("read").Int() + tokens.Get("cache").Get("write").Int())
	for i, part := range parts {
		b.Block, b.Next.Line = i, lines[i]
		call, state := part.Get("callID").Str(), part.Get("state")
		switch status, output := state.Get("status"), state.First("error", "output"); {
		case status.Is("completed") && state.Get("metadata").Get("exit").Int() != 0: // a command that ran
			b.Output(call, output.Str(), true)
		case status.Is("completed"), status.Is("error"):
			b.Result(call, output.Str(), status.Is("error"))
		}
		// A script's calls, which are all to MCP servers, are listed without their output.
		for inner := range state.Get("metadata").Get("toolCalls").Items() {
			b.Block += len(parts)
			id := call + "/" + strconv.Itoa(b.Block)
			if b.Call(id, strings.Replace(inner.Get("tool").Str(), ".", "_", 1), inner.Get("input")); inner.Get("status").Is("error") {
				b.Output(id, "", true)
			}
		}
	}
}

// isReplay follows the user's messages, and recognises the copy of the last that the host sends after an overflow.
func (o *opencodeReader) isReplay(parts []jsonscan.Value) bool {
	var texts []string
	for _, part := range parts {
		if part.Get("type").Is("compaction") {
			o.replay = part.Get("overflow").Bool()
			return false
		}
		// The copy names each image in the place of holding it.
		if s := part.Get("text").Str(); s != "" && !part.Get("synthetic").Bool() && !strings.HasPrefix(s, "[Attached ") {
			texts = append(texts, s)
		}
	}
	again := o.replay && slices.Equal(texts, o.prompt)
	o.prompt, o.replay = texts, false
	return again
}

func (o *opencodeReader) part(info, part jsonscan.Value) {
	b := o.b
	switch kind := part.Get("type"); kind.Str() {
	case "text":
		o.text(info, part)
	case "tool":
		if state := part.Get("state"); !state.Get("status").Is("pending") { // its input is still arriving
			b.Call(part.Get("callID").Str(), part.Get("tool").Str(), state.Get("input"))
		}
	case "compaction", "reasoning", "step-start", "step-finish", "patch", "file", "snapshot", "agent", "subtask", "retry":
	default:
		b.SkipUnknown(b.Next.Line, "part type", kind)
	}
}

func (o *opencodeReader) text(info, part jsonscan.Value) {
	b, s, times := o.b, part.Get("text").Str(), part.Get("time")
	switch {
	case part.Get("synthetic").Bool(), part.Get("ignored").Bool():
	case info.Get("role").Is("user"):
		promptOrTemplate(b, unquoted(s))
	case times.Exists() && !times.Get("end").Exists() && !info.Get("time").Get("completed").Exists():
		// Still streaming. It is read when it is whole.
	case info.Get("summary").Bool():
		b.Summary(s)
	default:
		b.Assistant(s)
	}
}

var quotedArgument = text.Pattern(`(?s)^"((?:[^"\\]|\\.)* (?:[^"\\]|\\.)*)"(\n.*)?$`)

// unquoted takes off the quotes that "opencode run" puts around an argument with a
// space in it. What was piped in follows on the next line.
func unquoted(prompt string) string {
	if match := quotedArgument().FindStringSubmatch(prompt); match != nil {
		return strings.ReplaceAll(match[1], `\"`, `"`) + match[2]
	}
	return prompt
}

func (o *opencodeReader) End() {}
