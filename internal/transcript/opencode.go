package transcript

import (
	"slices"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// opencode reads what "opencode export" writes.
type opencode struct{ b *builder }

func isOpencode(v jsonscan.Value) bool {
	list := v.Get("messages")
	return v.Get("info").Get("id").Exists() && list.Kind() == jsonscan.Array && (!list.Head().Exists() || list.Head().Get("parts").Exists())
}

func (o *opencode) read(rec *record) {
	b, info := o.b, rec.Get("info")
	if !isOpencode(rec.Value) {
		b.skip(rec.line, "a record that is no export")
		return
	}
	b.setSession(info.Get("id").Str())
	b.setDir(info.Get("directory").Str())
	b.next.Subagent = info.Get("parentID").Exists()
	for message := range rec.Get("messages").Items() {
		o.message(message, message.Get("info").Get("id").Str(), rec.lineOf)
	}
}

// message reads one message. Its origin is its role and time, since a fork gives
// its copies new ids and keeps the times.
func (o *opencode) message(v jsonscan.Value, id string, lineOf func(jsonscan.Value) int) {
	b, info, line := o.b, v.Get("info"), lineOf(v)
	role := info.Get("role")
	if !role.Is("user") && !role.Is("assistant") {
		b.skipUnknown(line, "role", role)
		return
	}
	at := timeOf(info.Get("time").Get("created"))
	if !at.IsZero() {
		id = stamp(at) + "/" + role.Str()
	}
	b.begin(id, at, line)
	parts := slices.Collect(v.Get("parts").Items())
	lines := make([]int, len(parts))
	for i, part := range parts {
		lines[i] = lineOf(part)
		b.block, b.next.Line = i, lines[i]
		o.part(info, part)
	}
	tokens := info.Get("tokens")
	b.whole.tokens(tokens.Get("input").Int() + tokens.Get("cache").Get("read").Int() + tokens.Get("cache").Get("write").Int())
	for i, part := range parts {
		if state := part.Get("state"); state.Get("status").Is("completed") || state.Get("status").Is("error") {
			// A command that ran is "completed", whatever its exit code.
			failed := state.Get("status").Is("error") || state.Get("metadata").Get("exit").Int() != 0
			b.block, b.next.Line = i, lines[i]
			b.result(part.Get("callID").Str(), state.First("error", "output").Str(), failed)
		}
	}
}

func (o *opencode) part(info, part jsonscan.Value) {
	b := o.b
	switch kind := part.Get("type"); kind.Str() {
	case "text":
		o.text(info, part)
	case "tool":
		if state := part.Get("state"); !state.Get("status").Is("pending") { // its input is still arriving
			b.call(part.Get("callID").Str(), part.Get("tool").Str(), state.Get("input"))
		}
	case "reasoning", "step-start", "step-finish", "patch", "file", "compaction", "snapshot", "agent", "subtask", "retry":
	default:
		b.skipUnknown(b.next.Line, "part type", kind)
	}
}

func (o *opencode) text(info, part jsonscan.Value) {
	b, s, times := o.b, part.Get("text").Str(), part.Get("time")
	switch {
	case part.Get("synthetic").Bool(), part.Get("ignored").Bool():
	case info.Get("role").Is("user"):
		b.prompt(s)
	case times.Exists() && !times.Get("end").Exists() && !info.Get("time").Get("completed").Exists():
		// Still streaming. It is read when it is whole.
	case info.Get("summary").Bool():
		b.summary(s)
	default:
		b.assistant(s)
	}
}

func (o *opencode) end() {}
