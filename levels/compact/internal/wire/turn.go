package wire

import (
	"slices"

	"github.com/mem-engine/mem/internal/lists"
)

// Turn is one assistant message with the user messages before it and its tool
// results after it.
type Turn struct {
	// Prompts are the user's and the system's messages. A result inside one is
	// not part of it: it is with its call, or has none.
	Prompts []*Message
	Reply   *Message
	// Answered are the reply's calls that have a result, in the order in which
	// those came, however much later that was.
	Answered []*Part
	// Carriers are the messages that brought results right after the reply.
	// What else they hold belongs to this turn.
	Carriers []*Message
}

// Calls returns the tool calls of the turn's reply.
func (t *Turn) Calls() []*Part {
	if t.Reply == nil {
		return nil
	}
	return t.Reply.only(Call)
}

// firstUnanswered returns the id of the call that a result which names none must be for.
func (t *Turn) firstUnanswered() string {
	for _, call := range t.Calls() {
		if call.Answer == nil {
			return call.ID
		}
	}
	return ""
}

func (m *Message) only(kind Kind) []*Part {
	return lists.Filter(m.Parts, func(p *Part) bool { return p.Kind == kind })
}

// Conversation is a list of messages, in turns.
type Conversation struct {
	// System holds the system's messages that come before any other.
	System []*Message
	Turns  []*Turn
	// Pending holds the messages after the last turn, which no reply has
	// followed yet. Its Reply is nil.
	Pending *Turn
	Form    Form
}

// Split groups messages into turns, and sets each call's Answer. A result
// answers the latest unanswered call with its id, since some agents reuse ids.
func Split(messages []*Message) *Conversation {
	type openCall struct {
		call *Part
		turn *Turn
	}
	c := &Conversation{Pending: &Turn{}}
	open := map[string][]openCall{}
	var last *Turn

	for i, m := range messages {
		m.Index = i
		if c.Form == Plain {
			c.Form = m.form
		}
		switch {
		case m.Role == System && i == len(c.System):
			c.System = append(c.System, m)
		case m.Role == Assistant:
			last, c.Pending = c.Pending, &Turn{}
			last.Reply = m
			c.Turns = append(c.Turns, last)
			for _, call := range slices.Backward(last.Calls()) {
				open[call.ID] = append(open[call.ID], openCall{call, last})
			}
		default:
			carries := false
			for _, result := range m.only(Result) {
				id := result.ID
				if id == "" && last != nil {
					id = last.firstUnanswered()
				}
				if calls := open[id]; len(calls) > 0 {
					found := calls[len(calls)-1]
					open[id] = calls[:len(calls)-1]
					found.call.Answer = result
					found.turn.Answered = append(found.turn.Answered, found.call)
					carries = carries || found.turn == last
				}
			}
			if carries && len(c.Pending.Prompts) == 0 {
				last.Carriers = append(last.Carriers, m)
			} else {
				c.Pending.Prompts = append(c.Pending.Prompts, m)
			}
		}
	}
	return c
}
