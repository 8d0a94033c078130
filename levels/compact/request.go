package compact

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/levels/compact/internal/wire"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

const (
	// carryLabel introduces the carried summary.
	carryLabel = "Summary of this session before the messages that follow:\n\n"
	// argumentBytes bounds one string among a call's arguments in a request.
	argumentBytes = 2000
	// messageTokens is what a chat template adds to each message.
	messageTokens = 8
)

// chunk is the whole turns that one summary call is about.
type chunk struct {
	rows []memory.Row
	// before and after are the same for every chunk of an epoch.
	before, messages, after []chat.Message
	// limit is the most tokens that the request may have.
	limit int
}

// chunks divides an epoch, closing a chunk before the turn that would take it
// past ChunkChars or past the model's window.
func (c *compaction) chunks(ctx context.Context, turns []turn, prompt string) []chunk {
	empty := chunk{before: c.context(), after: []chat.Message{{Role: "user", Content: prompt}}, limit: c.requestLimit(ctx)}
	_, fixed := measure(slices.Concat(empty.before, empty.after))
	room := max(empty.limit-fixed, empty.limit/3)

	var chunks []chunk
	var chars, size int
	for _, t := range turns {
		if len(t.rows) == 0 {
			continue
		}
		messages := c.spoken(t)
		moreChars, moreSize := measure(messages)
		chars, size = chars+moreChars, size+moreSize
		if len(chunks) == 0 || c.opts.ChunkChars > 0 && (chars > c.opts.ChunkChars || size > room) {
			chunks, chars, size = append(chunks, empty), moreChars, moreSize
		}
		last := &chunks[len(chunks)-1]
		last.rows, last.messages = append(last.rows, t.rows...), append(last.messages, messages...)
	}
	return chunks
}

// requestLimit returns the most tokens that a request may have and leave room for the answer.
func (c *compaction) requestLimit(ctx context.Context) int {
	window := chat.Window(ctx, c.opts.Model)
	if window == 0 {
		return math.MaxInt
	}
	answer := max(window/4, min(window/2, c.opts.SummaryChars/3))
	return (window - answer) * 5 / 6 // some tokenizers split more finely than the estimate
}

// context returns the messages that come before a chunk: the session's system
// prompt and the carried summary.
func (c *compaction) context() []chat.Message {
	var messages []chat.Message
	system := lists.Map(c.conversation.System, (*wire.Message).Text)
	if prompt := c.scrub(marker.Strip(strings.Join(system, "\n\n"))); strings.TrimSpace(prompt) != "" {
		messages = append(messages, chat.Message{Role: "system", Content: prompt})
	}
	if carry := c.narrative(c.opts.SummaryChars); carry != "" {
		messages = append(messages, chat.Message{Role: "user", Content: carryLabel + carry})
	}
	return messages
}

// request returns the summary call for a chunk. If a lone turn is too long for
// the window, the longest texts lose their middles.
func (c *compaction) request(k chunk) chat.Request {
	const shortest = 200
	whole := slices.Concat(k.before, k.messages)
	messages := slices.Concat(whole, k.after)
	chars, size := measure(messages)
	for limit := chars * utf8.UTFMax; size > k.limit && limit >= shortest; limit = limit * 3 / 4 {
		messages = append(shortened(whole, limit), k.after...)
		_, size = measure(messages)
	}
	return chat.Request{Messages: messages, Thinking: true, Slot: c.opts.Slot}
}

// shortened returns a copy of the messages in which no text has more than limit bytes.
func shortened(messages []chat.Message, limit int) []chat.Message {
	messages = slices.Clone(messages)
	for i, m := range messages {
		messages[i].Content, messages[i].Calls = cutMiddle(m.Content, limit), slices.Clone(m.Calls)
		for j, call := range m.Calls {
			if len(call.Arguments) > limit {
				messages[i].Calls[j].Arguments = soleArgument(cutMiddle(call.Arguments, limit))
			}
		}
	}
	return messages
}

// spoken returns a turn as the model is sent it. It is made from the turn's rows,
// so what is not evidence is not sent: secrets, the host's injections, mem's own words.
func (c *compaction) spoken(t turn) []chat.Message {
	var before, results, after []chat.Message
	reply := chat.Message{Role: "assistant"}
	calls := t.Calls()
	replied := false
	for _, row := range t.rows {
		switch row.Role {
		case memory.RoleUser:
			if said := (chat.Message{Role: "user", Content: row.Text}); replied {
				after = append(after, said)
			} else {
				before = append(before, said)
			}
		case memory.RoleResult:
		case memory.RoleCall:
			replied = true
			i := slices.IndexFunc(calls, func(p *wire.Part) bool { return p.ID == row.CallID || p.ID == "" })
			if i < 0 {
				continue
			}
			call := chat.Call{ID: row.CallID, Name: calls[i].Name(), Arguments: c.arguments(calls[i], row)}
			if call.ID == "" || slices.ContainsFunc(reply.Calls, func(k chat.Call) bool { return k.ID == call.ID }) {
				call.ID = "call_" + strconv.Itoa(t.Reply.Index) + "_" + strconv.Itoa(len(reply.Calls))
			}
			reply.Calls = append(reply.Calls, call)
			results = append(results, chat.Message{Role: "tool", CallID: call.ID, Content: c.output(t, calls[i])})
			calls = slices.Delete(calls, i, i+1)
		default:
			replied = replied || row.Role != memory.RolePlan
			reply.Content = paragraphs(reply.Content, row.Text)
		}
	}
	if reply.Content != "" || len(reply.Calls) > 0 {
		before = append(before, reply)
	}
	return slices.Concat(before, results, after)
}

// output returns what a call gave, or a stand-in.
func (c *compaction) output(t turn, call *wire.Part) string {
	if call.Answer == nil {
		return wire.NoResult
	}
	var text string
	if row := c.resultRow(call.Answer); row != nil && slices.ContainsFunc(t.rows, func(r memory.Row) bool { return r.SHA == row.SHA }) {
		text = row.Text
	}
	return cmp.Or(text, wire.NoOutput)
}

// arguments returns a call's arguments, redacted and cut.
func (c *compaction) arguments(call *wire.Part, row memory.Row) string {
	args := call.Arguments(func(s string) string { return cutMiddle(c.scrub(marker.Strip(s)), argumentBytes) })
	// Some secrets are known only by the name of their member.
	if redacted := redact.Text(string(args)); json.Valid([]byte(redacted)) {
		return redacted
	}
	return soleArgument(row.Text)
}

func soleArgument(text string) string {
	data, _ := json.Marshal(map[string]string{"input": text}) // strings always encode
	return string(data)
}

// measure returns the characters and the tokens in some messages.
func measure(messages []chat.Message) (chars, tokens int) {
	for _, m := range messages {
		chars += utf8.RuneCountInString(m.Content)
		for _, call := range m.Calls {
			chars += utf8.RuneCountInString(call.Arguments)
		}
	}
	return chars, chat.Request{Messages: messages}.Tokens()
}
