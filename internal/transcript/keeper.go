package transcript

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// Keeper holds the messages whole while a builder makes rows of them. Its
// methods do nothing on a nil keeper, and each must be called before the rows
// that it stands for are added.
type Keeper struct {
	b      *Builder
	system json.RawMessage
	drafts []draft
}

// draft is a message, or one record's share of a reply.
type draft struct {
	Message
	role     memory.Role
	blocks   [][]byte // if there is no JSON yet
	replyID  string
	verbatim bool // the source's own blocks are taken, so none are built
	message  int  // the builder's number for it, or -1 if it can have no rows
	firstRow int
}

// block is a content block in Anthropic's form.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Content   *string         `json:"content,omitempty"`
	IsError   bool            `json:"is_error,omitempty"`
}

func (k *Keeper) active() bool { return k != nil && !k.b.Next.Subagent }

func (k *Keeper) start(role memory.Role) *draft {
	b := k.b
	k.drafts = append(k.drafts, draft{role: role, message: len(b.messages) - 1, firstRow: len(b.rows)})
	return &k.drafts[len(k.drafts)-1]
}

// current returns the draft of the message being read, if it has one.
func (k *Keeper) current() *draft {
	if n := len(k.drafts); n > 0 && k.drafts[n-1].message == len(k.b.messages)-1 {
		return &k.drafts[n-1]
	}
	return nil
}

// SetSystem takes a system prompt that is kept apart from the messages.
func (k *Keeper) SetSystem(v jsonscan.Value) {
	if k != nil && v.Exists() {
		k.system = strictJSON(v.Raw())
	}
}

// message takes a whole message as it is written.
func (k *Keeper) message(v jsonscan.Value) {
	if k != nil {
		d := k.start("")
		d.JSON, d.verbatim = strictJSON(v.Raw()), true
	}
}

// Content takes a message's content, in Anthropic's form, as it is written.
// Contents with the same replyID are one message.
func (k *Keeper) Content(role memory.Role, content jsonscan.Value, replyID string) {
	if !k.active() {
		return
	}
	d := k.start(role)
	d.replyID, d.verbatim = replyID, true
	if s := content.Str(); s != "" {
		d.blocks = append(d.blocks, jsonscan.MustMarshal(block{Type: "text", Text: s}))
	}
	for item := range content.Items() {
		if !item.Get("type").Is("thinking") || item.Get("signature").Str() != "" {
			d.blocks = append(d.blocks, compactJSON(item.Raw()))
		}
	}
}

func (k *Keeper) build(role memory.Role, built block) {
	d := k.current()
	if d != nil && d.verbatim {
		return
	}
	if d == nil || d.role != role {
		d = k.start(role)
	}
	d.blocks = append(d.blocks, jsonscan.MustMarshal(built))
}

// Text adds a text to the current message.
func (k *Keeper) Text(role memory.Role, s string) {
	if k.active() && strings.TrimSpace(s) != "" {
		k.build(role, block{Type: "text", Text: s})
	}
}

func (k *Keeper) summary(s string) {
	if k.active() && strings.TrimSpace(s) != "" {
		k.Text(memory.RoleUser, s)
		k.current().Summary = true
	}
}

func (k *Keeper) call(id, tool string, input []byte) {
	if k.active() {
		k.build(memory.RoleAssistant, block{Type: "tool_use", ID: id, Name: tool, Input: strictJSON(input)})
	}
}

// plainCall records a call whose input is one string.
func (k *Keeper) plainCall(id, tool, name, value string) {
	if k.active() {
		k.call(id, tool, jsonscan.MustMarshal(map[string]string{name: value}))
	}
}

// Result adds what a call gave back.
func (k *Keeper) Result(id, output string, failed bool) {
	if k.active() {
		content := output // a copy, so that output does not escape when nothing is recorded
		k.build(memory.RoleUser, block{Type: "tool_result", ToolUseID: id, Content: &content, IsError: failed})
	}
}

// Tokens notes the size of the context at the latest reply.
func (k *Keeper) Tokens(n int) {
	if !k.active() || n <= 0 {
		return
	}
	for i := len(k.drafts) - 1; i >= 0 && !k.drafts[i].Summary; i-- {
		if k.drafts[i].role == memory.RoleAssistant {
			k.drafts[i].Tokens = n
			return
		}
	}
}

// conversation ends the reading.
func (k *Keeper) conversation() Conversation {
	b := k.b
	b.settle()
	k.shareRows()
	c := Conversation{Session: b.Header.Session, System: k.system, Skips: b.skips}
	for _, d := range k.joinReplies() {
		if d.JSON == nil {
			d.JSON = d.assemble()
		}
		c.Messages = append(c.Messages, d.Message)
	}
	return c
}

// assemble joins the blocks into a message. An encoder would scan each of them again.
func (d *draft) assemble() json.RawMessage {
	return slices.Concat([]byte(`{"role":"`+d.role+`","content":[`), bytes.Join(d.blocks, []byte(",")), []byte("]}"))
}

// shareRows gives each draft the main thread's rows from its first to the next draft's.
func (k *Keeper) shareRows() {
	end := len(k.b.rows)
	for i := len(k.drafts) - 1; i >= 0; i-- {
		d := &k.drafts[i]
		for _, row := range k.b.rows[d.firstRow:end] {
			if row.SHA != "" && !row.Subagent {
				d.Rows = append(d.Rows, row)
			}
		}
		end = d.firstRow
	}
}

// joinReplies returns the drafts that stand, with the parts of each reply made one.
func (k *Keeper) joinReplies() []draft {
	var joined []draft
	byReply := map[string]int{}
	for _, d := range k.drafts {
		if d.message >= 0 && k.b.messages[d.message].void || d.JSON == nil && len(d.blocks) == 0 {
			continue
		}
		i, same := byReply[d.replyID]
		if last := len(joined) - 1; !d.verbatim && last >= 0 {
			i, same = last, d.role == memory.RoleAssistant && joined[last].role == memory.RoleAssistant
		}
		if same {
			reply := &joined[i]
			reply.blocks, reply.Rows = append(reply.blocks, d.blocks...), append(reply.Rows, d.Rows...)
			reply.Tokens = max(reply.Tokens, d.Tokens)
			continue
		}
		if d.role == memory.RoleUser && len(d.Rows) > 0 && d.Rows[0].CallID == "" {
			clear(byReply) // no reply goes on past a prompt, whatever its id
		}
		if d.replyID != "" {
			byReply[d.replyID] = len(joined)
		}
		joined = append(joined, d)
	}
	return joined
}

// compactJSON is strictJSON without the space between tokens.
func compactJSON(raw []byte) json.RawMessage {
	if isCompact(raw) {
		return bytes.Clone(raw)
	}
	var out bytes.Buffer
	if json.Compact(&out, raw) != nil {
		return jsonscan.MustMarshal(strictJSON(raw))
	}
	return out.Bytes()
}

// isCompact is a quick test that JSON which jsonscan accepted is valid, and has no
// space to take out. It leaves a \u escape for encoding/json to judge.
func isCompact(raw []byte) bool {
	least := byte('!') // a string may also have a space
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c < least:
			return false
		case c == '"':
			least ^= '!' ^ ' '
		case c == '\\':
			if i++; strings.IndexByte(`n"t\/rbf`, raw[i]) < 0 {
				return false
			}
		}
	}
	return true
}

// strictJSON returns a copy of JSON that jsonscan accepted, with the strings
// that encoding/json would refuse written afresh.
func strictJSON(raw []byte) json.RawMessage {
	if json.Valid(raw) {
		return bytes.Clone(raw)
	}
	var out []byte
	var parser jsonscan.Parser
	for {
		i := bytes.IndexByte(raw, '"')
		if i < 0 {
			return append(out, raw...)
		}
		v, end, _ := parser.ParseFirst(raw[i:]) // a quote outside a string opens a whole one
		out = append(append(out, raw[:i]...), jsonscan.MustMarshal(v.Str())...)
		raw = raw[i+max(end, 1):]
	}
}
