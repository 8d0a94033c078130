package proxy

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/tokens"
)

// What a chat template adds to a message, and the usual price of an image or a file, in tokens.
const messageTokens, attachmentTokens = 4, 1500

// message is one message of a request, in the client's own bytes.
type message struct {
	raw  json.RawMessage
	role string
	// tokens is an estimate.
	tokens, chars int
}

func messageOf(v jsonscan.Value) message {
	m := message{raw: v.Raw(), role: v.Get("role").Str(), tokens: messageTokens, chars: messageTokens * usualChars}
	m.count(v)
	return m
}

// parseMessage is for a message that mem wrote, and so is JSON.
func parseMessage(raw json.RawMessage) message {
	return messageOf(jsonscan.Of(raw))
}

func (m message) isSystem() bool { return m.role == "system" || m.role == "developer" }

// isSummary reports whether the message is the one that a compaction wrote.
func (m message) isSummary() bool {
	return bytes.HasPrefix(m.raw, []byte(`{"role":"user","content":"`+marker.Begin))
}

// count adds all the text in a value to the message's size.
func (m *message) count(v jsonscan.Value) {
	switch {
	case v.Kind() == jsonscan.String:
		text := v.Str()
		m.tokens, m.chars = m.tokens+tokens.Estimate(text), m.chars+utf8.RuneCountInString(text)
	case v.First("image_url", "input_audio", "file").Exists():
		m.tokens, m.chars = m.tokens+attachmentTokens, m.chars+attachmentTokens*usualChars
	default:
		for item := range v.Items() {
			m.count(item)
		}
		for _, member := range v.Members() {
			m.count(member)
		}
	}
}

func tokensOf(messages []message) (sum int) {
	for _, m := range messages {
		sum += m.tokens
	}
	return sum
}

func rawOf(messages []message) []json.RawMessage {
	return lists.Map(messages, func(m message) json.RawMessage { return m.raw })
}

// prefix names the messages of a conversation from the first up to some point.
type prefix [sha256.Size]byte

// request is the body of a request for a chat completion.
type request struct {
	body []byte
	// start and end are the bounds of the list of messages in the body.
	start, end int
	messages   []message
	// prefixes[i] names the messages up to and including message i.
	prefixes []prefix

	model string
	// toolTokens is the size of the tools' definitions, and replyTokens the most that the reply may have.
	toolTokens, replyTokens int
	// brief is added to the system message, unless it is empty.
	brief string
}

// parseRequest reports false for a body that has no messages, which is for the server to judge.
func parseRequest(body []byte) (*request, bool) {
	v := jsonscan.Of(body)
	list := v.Get("messages")
	if !list.Head().Exists() {
		return nil, false
	}
	r := &request{
		body: body, start: list.Offset(), end: list.Offset() + len(list.Raw()), model: v.Get("model").Str(),
		toolTokens:  tokens.Estimate(string(v.First("tools", "functions").Raw())),
		replyTokens: v.First("max_completion_tokens", "max_tokens").Int(),
	}
	hash := sha256.New()
	for item := range list.Items() {
		hash.Write(item.Raw())
		r.messages, r.prefixes = append(r.messages, messageOf(item)), append(r.prefixes, prefix(hash.Sum(nil)))
	}
	return r, true
}

// opening returns the number of messages before the first reply.
func (r *request) opening() int {
	if at := slices.IndexFunc(r.messages, func(m message) bool { return m.role == "assistant" }); at > 0 {
		return at
	}
	return len(r.messages)
}

// size estimates the tokens of the request as it is sent through an overlay.
func (r *request) size(o overlay) int {
	return r.toolTokens + tokens.Estimate(r.brief) + tokensOf(o.messages) + tokensOf(r.messages[o.covers:])
}

// through returns the body with the overlay and the brief in it. All else keeps the client's bytes.
func (r *request) through(o overlay) []byte {
	if o.covers == 0 && r.brief == "" {
		return r.body
	}
	messages := slices.Concat(o.messages, r.messages[o.covers:])
	if r.brief != "" {
		messages = withBrief(messages, r.brief)
	}
	list := lists.Map(messages, func(m message) []byte { return m.raw })
	return slices.Concat(r.body[:r.start], []byte("["), bytes.Join(list, []byte(",")), []byte("]"), r.body[r.end:])
}

// withBrief adds the brief to the first message if that is the system's, since
// many chat templates take only one such. Otherwise it makes one.
func withBrief(messages []message, brief string) []message {
	quoted, _ := json.Marshal(brief) // a string always encodes
	content := jsonscan.Of(messages[0].raw).Get("content")
	var addition []byte
	switch {
	case messages[0].isSystem() && content.Kind() == jsonscan.String:
		addition = slices.Concat([]byte(`\n\n`), quoted[1:len(quoted)-1])
	case messages[0].isSystem() && content.Head().Exists():
		addition = slices.Concat([]byte(`,{"type":"text","text":`), quoted, []byte("}"))
	default:
		return slices.Insert(messages, 0, message{raw: slices.Concat([]byte(`{"role":"system","content":`), quoted, []byte("}"))})
	}
	closing := content.Offset() + len(content.Raw()) - 1
	messages[0].raw = slices.Concat(messages[0].raw[:closing], addition, messages[0].raw[closing:])
	return messages
}
