package host

import (
	"slices"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
)

// opencodeReader reads what "opencode export" writes.
type opencodeReader struct{ b *transcript.Builder }

func isOpencode(v jsonscan.Value) bool {
	list := v.Get("messages")
	return v.Get("info").Get("id").Exists() && list.Kind() == jsonscan.Array && (!list.Head().Exists() || list.Head().Get("parts").Exists())
}

func (o *opencodeReader) Read(rec *transcript.Record) {
	b, info := o.b, rec.Get("info")
	if !isOpencode(rec.Value) {
		b.Skip(rec.Line, "a record that is no export")
		return
	}
	b.SetSession(info.Get("id").Str())
	b.SetDir(info.Get("directory").Str())
	b.Next.Subagent = info.Get("parentID").Exists()
	for message := range rec.Get("messages").Items() {
		o.message(message, message.Get("info").Get("id").Str(), rec.LineOf)
	}
}

// message reads one message. Its origin is its role and time, since a fork gives
// its copies new ids and keeps the times.
func (o *opencodeReader) message(v jsonscan.Value, id string, lineOf func(jsonscan.Value) int) {
	b, info, line := o.b, v.Get("info"), lineOf(v)
	role := info.Get("role")
	if !role.Is("user") && !role.Is("assistant") {
		b.SkipUnknown(line, "role", role)
		return
	}
	at := transcript.TimeOf(info.Get("time").Get("created"))
	if !at.IsZero() {
		id = transcript.Stamp(at) + "/" + role.Str()
	}
	b.Begin(id, at, line)
	parts := slices.Collect(v.Get("parts").Items())
	lines := make([]int, len(parts))
	for i, part := range parts {
		lines[i] = lineOf(part)
		b.Block, b.Next.Line = i, lines[i]
		o.part(info, part)
	}
	tokens := info.Get("tokens")
	b.Whole.Tokens(tokens.Get("input").Int() + tokens.Get("cache").Get("read").Int() + tokens.Get("cache").Get("write").Int())
	for i, part := range parts {
		if state := part.Get("state"); state.Get("status").Is("completed") || state.Get("status").Is("error") {
			// A command that ran is "completed", whatever its exit code.
			failed := state.Get("status").Is("error") || state.Get("metadata").Get("exit").Int() != 0
			b.Block, b.Next.Line = i, lines[i]
			b.Result(part.Get("callID").Str(), state.First("error", "output").Str(), failed)
		}
	}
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
	case "reasoning", "step-start", "step-finish", "patch", "file", "compaction", "snapshot", "agent", "subtask", "retry":
	default:
		b.SkipUnknown(b.Next.Line, "part type", kind)
	}
}

func (o *opencodeReader) text(info, part jsonscan.Value) {
	b, s, times := o.b, part.Get("text").Str(), part.Get("time")
	switch {
	case part.Get("synthetic").Bool(), part.Get("ignored").Bool():
	case info.Get("role").Is("user"):
		b.Prompt(s)
	case times.Exists() && !times.Get("end").Exists() && !info.Get("time").Get("completed").Exists():
		// Still streaming. It is read when it is whole.
	case info.Get("summary").Bool():
		b.Summary(s)
	default:
		b.Assistant(s)
	}
}

func (o *opencodeReader) End() {}
