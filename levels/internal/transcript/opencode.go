package transcript

import (
	"github.com/mem-engine/mem/internal/jsonscan"
)

// opencode reads what "opencode export" writes.
type opencode struct{ b *builder }

// opencodePart is a part of a message, and where it stands.
type opencodePart struct {
	jsonscan.Value
	line int
}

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
		line := rec.lineOf(message)
		var parts []opencodePart
		for part := range message.Get("parts").Items() {
			parts = append(parts, opencodePart{part, rec.lineOf(part)})
		}
		o.message(message.Get("info"), parts, line)
	}
}

// message reads one message. Its origin is its role and time, since a fork gives
// its copies new ids and keeps the times.
func (o *opencode) message(info jsonscan.Value, parts []opencodePart, line int) {
	b, role := o.b, info.Get("role")
	if !role.Is("user") && !role.Is("assistant") {
		b.skipUnknown(line, "role", role)
		return
	}
	at, id := timeOf(info.Get("time").Get("created")), info.Get("id").Str()
	if !at.IsZero() {
		id = stamp(at) + "/" + role.Str()
	}
	b.begin(id, at, line)
	for i, part := range parts {
		b.block, b.next.Line = i, part.line
		o.part(info, part)
	}
	tokens := info.Get("tokens")
	b.whole.tokens(tokens.Get("input").Int() + tokens.Get("cache").Get("read").Int() + tokens.Get("cache").Get("write").Int())
	for i, part := range parts {
		if state := part.Get("state"); state.Get("status").Is("completed") || state.Get("status").Is("error") {
			// A command that ran is "completed", whatever its exit code.
			failed := state.Get("status").Is("error") || state.Get("metadata").Get("exit").Int() != 0
			b.block, b.next.Line = i, part.line
			b.result(part.Get("callID").Str(), state.First("error", "output").Str(), failed)
		}
	}
}

func (o *opencode) part(info jsonscan.Value, part opencodePart) {
	b := o.b
	switch kind := part.Get("type"); kind.Str() {
	case "text":
		o.text(info, part.Value)
	case "tool":
		if state := part.Get("state"); !state.Get("status").Is("pending") { // its input is still arriving
			b.call(part.Get("callID").Str(), part.Get("tool").Str(), state.Get("input"))
		}
	case "reasoning", "step-start", "step-finish", "patch", "file", "compaction", "snapshot", "agent", "subtask", "retry":
	default:
		b.skipUnknown(part.line, "part type", kind)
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
