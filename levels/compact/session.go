package compact

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/levels/compact/internal/wire"
	"github.com/mem-engine/mem/memory"
)

// Session is a conversation with what is known about it besides its messages.
// An agent that has only messages can call [Compact] and never see this type.
type Session struct {
	// ID is what a contract's owner is compared with.
	ID string
	// System is the system prompt, as a JSON string or list of blocks, where it
	// is not among the messages.
	System   json.RawMessage
	Messages []Message
}

// Message is one message of a session.
type Message struct {
	// JSON is the message, in OpenAI's or Anthropic's form.
	JSON json.RawMessage
	// Rows are what it says, redacted. Summaries are made from them alone.
	Rows []memory.Row
	// Tokens is the size of the context that the provider reported with this
	// message, without its output, or zero.
	Tokens int
	// Summary marks a summary that the agent's host wrote.
	Summary bool
}

// NewSession reads messages in OpenAI's or Anthropic's form.
func NewSession(messages []json.RawMessage) (Session, error) {
	for i, raw := range messages {
		if _, err := wire.Parse(raw); err != nil {
			return Session{}, &MessageError{i, err}
		}
	}
	conversation, err := host.Formats().FromMessages(messages)
	if err != nil {
		return Session{}, fmt.Errorf("read messages: %w", err)
	}
	return Session{Messages: lists.Map(conversation.Messages, func(m transcript.Message) Message { return Message(m) })}, nil
}

// Rows returns a copy of the rows of all the messages, in order.
func (s Session) Rows() []memory.Row {
	return lists.FlatMap(s.Messages, func(m Message) []memory.Row { return m.Rows })
}

// session is a Session in turns.
type session struct {
	id string
	// extra is [Options.Scrub].
	extra func(string) string
	// messages and parsed are indexed alike, by wire.Message.Index.
	messages     []Message
	parsed       []*wire.Message
	conversation *wire.Conversation

	turns []turn
	// pending holds the user's last words, when no reply has followed them.
	// They are no turn yet, and so are never compacted.
	pending turn
	// hashes[i] covers the turns up to and including turn i.
	hashes []memory.SHA
}

// turn is a session turn with the rows that a summary may be made from.
type turn struct {
	*wire.Turn
	rows []memory.Row
}

// split groups the messages into turns. Rows that touch the contract are left out.
func (s Session) split(opts Options) (*session, error) {
	if opts.Scrub != nil {
		s.Messages = scrubbed(s.Messages, opts.Scrub)
	}
	out := &session{id: s.ID, messages: s.Messages, extra: opts.Scrub}
	if len(s.System) > 0 && string(s.System) != "null" {
		out.messages = append([]Message{{JSON: systemMessage(s.System)}}, s.Messages...)
	}
	for i, m := range out.messages {
		parsed, err := wire.Parse(m.JSON)
		if err != nil {
			return nil, &MessageError{i - len(out.messages) + len(s.Messages), err}
		}
		if m.Summary {
			parsed.Role = wire.User // whoever the host has it said by, it is no reply
		}
		out.parsed = append(out.parsed, parsed)
	}
	out.conversation = wire.Split(out.parsed)

	var hash memory.SHA
	seen := map[memory.SHA]bool{}
	for _, t := range out.conversation.Turns {
		rows := out.rowsOf(t)
		shas := []memory.SHA{hash}
		for i := range rows {
			shas = append(shas, rows[i].SHA)
		}
		hash = memory.DigestOf(shas)
		out.hashes = append(out.hashes, hash)
		// A host can write one record twice, and a node is consumed once.
		rows = slices.DeleteFunc(rows, func(row memory.Row) bool {
			repeated := seen[row.SHA]
			seen[row.SHA] = true
			return repeated
		})
		out.turns = append(out.turns, turn{t, marker.WithoutContract(rows, opts.Contract.Path)})
	}
	out.pending = turn{out.conversation.Pending, marker.WithoutContract(out.rowsOf(out.conversation.Pending), opts.Contract.Path)}
	return out, nil
}

// scrubbed returns the messages with their rows passed through scrub.
func scrubbed(messages []Message, scrub func(string) string) []Message {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].Rows = slices.Clone(messages[i].Rows)
		for j := range messages[i].Rows {
			row := &messages[i].Rows[j]
			if text := scrub(row.Text); text != row.Text {
				row.Text = text
				row.SHA = row.Sum()
			}
			row.Paths, row.Removed = lists.Map(row.Paths, scrub), lists.Map(row.Removed, scrub)
		}
	}
	return messages
}

// scrub makes a text that comes from no row fit to send and to keep.
func (s *session) scrub(text string) string {
	if text = redact.Text(text); s.extra != nil {
		return s.extra(text)
	}
	return text
}

func systemMessage(content json.RawMessage) json.RawMessage {
	return slices.Concat([]byte(`{"role":"system","content":`), content, []byte("}"))
}

// rowsOf returns a turn's rows: its prompts', its reply's, its results', and
// then those of whatever came with the results.
func (s *session) rowsOf(t *wire.Turn) []memory.Row {
	rows := make([]memory.Row, 0, len(t.Prompts)+1+2*len(t.Answered))
	said := func(messages ...*wire.Message) {
		for _, m := range messages {
			// Some hosts send a result as plain text, and the turn does not list it.
			unlisted := m == t.Reply || !slices.ContainsFunc(m.Parts, func(part *wire.Part) bool { return part.Kind == wire.Result })
			for _, row := range s.messages[m.Index].Rows {
				if row.Role != memory.RoleSummary && (row.Role != memory.RoleResult || unlisted) {
					rows = append(rows, row)
				}
			}
		}
	}
	said(t.Prompts...)
	if t.Reply != nil {
		said(t.Reply)
	}
	for _, call := range t.Answered {
		if row := s.resultRow(call.Answer); row != nil {
			rows = append(rows, *row)
		}
	}
	said(t.Carriers...)
	return rows
}

// resultRow returns the row of a tool result, or nil if it has none.
func (s *session) resultRow(result *wire.Part) *memory.Row {
	rows := s.messages[result.Of.Index].Rows
	for i := range rows {
		if rows[i].Role == memory.RoleResult && (rows[i].CallID == result.ID || len(result.Of.Parts) == 1) {
			return &rows[i]
		}
	}
	return nil
}

// name is the same for a session however it grows and wherever it is copied.
func (s *session) name() memory.SHA { return s.hashes[0] }

func rowsIn(turns []turn) []memory.Row {
	return lists.FlatMap(turns, func(t turn) []memory.Row { return t.rows })
}

// asks reports whether the user asks for something new in any of the turns.
func asks(turns ...turn) bool {
	return slices.ContainsFunc(turns, func(t turn) bool { return summary.HasRequest(t.rows) })
}

// union returns the distinct texts of a and then of b.
func union(a, b []string) []string { return lists.AppendNew(nil, slices.Concat(a, b)...) }
