package transcript

import (
	"cmp"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
)

// messages reads messages in OpenAI's or Anthropic's form: an array, an object
// that holds one, or one a line.
type messages struct {
	b *Builder
	// lastCall is the id of the latest call, for a result that names none.
	lastCall string
	// unanswered is set from the opening of a conversation with no times until its first reply.
	unanswered bool
	dialect    Dialect // nil until a message gives a host away
}

// Dialect reads the messages of a host that has a way of its own to fill them.
type Dialect interface {
	User(message jsonscan.Value)
	Assistant(message jsonscan.Value)
}

// messageList returns the array of messages that v is or holds.
func messageList(v jsonscan.Value) jsonscan.Value {
	if v.Kind() == jsonscan.Object {
		v = v.First("messages", "history")
	}
	if v.Kind() != jsonscan.Array {
		return jsonscan.Value{}
	}
	return v
}

// IsMessages reports whether v is a message in OpenAI's or Anthropic's form, or a list of them.
func IsMessages(v jsonscan.Value) bool {
	for message := range messageList(v).Items() {
		if isMessage(message) {
			return true
		}
	}
	return isMessage(v)
}

func isMessage(v jsonscan.Value) bool {
	switch roleOf(v) {
	case "system", "developer", "user", "assistant", "tool", "function", "human":
		return v.First("content", "tool_calls", "function_call").Exists()
	}
	return false
}

func roleOf(v jsonscan.Value) string { return strings.ToLower(strings.TrimSpace(v.Get("role").Str())) }

// timeIn returns the time of a message, or of the object that holds a list of them.
func timeIn(v jsonscan.Value) time.Time { return TimeOf(v.First("timestamp", "created_at")) }

func (m *messages) Read(rec *Record) {
	list := messageList(rec.Value)
	if !list.Exists() {
		m.message(rec.Value, rec.Line)
		return
	}
	// Each list is a conversation of its own.
	m.b.Origin, m.b.Next.Session, m.b.Next.Time = "", "", timeIn(rec.Value)
	m.b.Whole.SetSystem(rec.Get("system"))
	for message := range list.Items() {
		m.message(message, rec.LineOf(message))
	}
}

func (m *messages) message(v jsonscan.Value, line int) {
	b, content := m.b, v.Get("content")
	switch roleOf(v) {
	case "system", "developer":
		b.ignored = b.ignored || !b.prompted && strings.Contains(TextOf(content), marker.ModelCall)
		b.Whole.message(v)
	case "user", "human":
		m.begin(v, line)
		m.user(v)
	case "assistant":
		m.begin(v, line)
		m.assistant(v)
	case "tool", "function":
		m.begin(v, line)
		m.result(v)
	default:
		if !v.Get("call_id").Exists() && !v.Get("type").Is("reasoning") {
			b.SkipUnknown(line, "role", v.Get("role"))
			return
		}
		// The Responses API lists calls and their output beside the messages.
		b.Begin("", timeIn(v), line)
		(&Responses{Builder: b}).Item(v, line)
	}
}

func (m *messages) begin(v jsonscan.Value, line int) {
	b, at := m.b, timeIn(v)
	if b.Next.Session == "" {
		if at.IsZero() {
			at = b.Next.Time
		}
		// With no id to go by, a conversation is known by how it opens. Without a
		// time, that also has to keep its rows apart from another's.
		opening := ShortDigest(Stamp(at), storable(TextOf(v.Get("content"))))
		if b.SetSession(opening[:UniqueID]); at.IsZero() {
			b.Origin = opening
		}
		m.unanswered = at.IsZero()
	}
	b.Begin("", at, line)
	b.Whole.message(v)
}

// answered names the session again by its first reply, the rows from the given one
// on. Many conversations open with the same words, but few get the same answer.
func (m *messages) answered(reply int) {
	b, opening := m.b, m.b.Next.Session
	if !m.unanswered || reply == len(b.rows) {
		return
	}
	m.unanswered = false
	b.SetSession(string(b.rows[reply].SHA[:UniqueID]))
	b.sessions[b.Next.Session], b.unanswered = true, opening
	for i := len(b.rows) - 1; i >= 0 && b.rows[i].Session == opening; i-- {
		b.rows[i].Session = b.Next.Session
	}
}

func (m *messages) user(v jsonscan.Value) {
	b := m.b
	for _, f := range b.formats.Hosts {
		if m.dialect == nil && f.IsMessage != nil && f.IsMessage(v) {
			b.Header.Format, m.dialect = f.Name, f.NewDialect(b)
		}
	}
	if m.dialect != nil {
		m.dialect.User(v)
	} else {
		b.EachBlock(v.Get("content"), b.UserBlock)
	}
}

func (m *messages) assistant(v jsonscan.Value) {
	b := m.b
	defer m.answered(len(b.rows))
	if m.dialect != nil {
		m.dialect.Assistant(v)
	} else {
		b.EachBlock(v.Get("content"), b.AssistantBlock)
	}
	b.Block = max(b.Block, 1) // the same for a content that is null as for one that is empty
	b.EachBlock(v.Get("tool_calls"), func(call jsonscan.Value) {
		m.call(call.Get("id").Str(), call.First("function", "custom"))
	})
	if function := v.Get("function_call"); function.Exists() {
		m.call("", function)
	}
}

func (m *messages) call(id string, function jsonscan.Value) {
	m.lastCall = id
	m.b.Call(id, function.Get("name").Str(), function.First("arguments", "input"))
}

func (m *messages) result(v jsonscan.Value) {
	id := cmp.Or(v.Get("tool_call_id").Str()+v.Get("tool_call_ids").Head().Str(), m.lastCall)
	content := v.Get("content")
	output := TextOf(content)
	if output == "" && content.Kind() == jsonscan.Object {
		output = Plain(content)
	}
	// This form has no flag for a failure.
	output, failed := ExitStatus(output)
	failed = failed || v.Get("is_error").Bool() || text.HasAnyPrefix(output, "Error:", "error:", "ERROR:", "Traceback (most recent call last)")
	m.b.Result(id, output, failed)
}

func (m *messages) End() {}
