package prose

import (
	"strings"
	"sync/atomic"

	"github.com/mem-engine/mem/memory"
)

// Voice is who wrote a message, and when in a turn.
type Voice uint8

// The voices.
const (
	User    Voice = iota // a person
	Aside                // an agent, between its calls
	Closing              // an agent, at the end of its turn
	Written              // a plan, a document, a commit message or a note
	voices
)

// VoiceOf returns the voice of a row's text.
func VoiceOf(row *memory.Row) Voice {
	switch {
	case row.Role == memory.RoleUser:
		return User
	case row.Role != memory.RoleAssistant:
		return Written
	case row.Closing:
		return Closing
	}
	return Aside
}

// Message is the prose of a row.
type Message struct {
	Voice    Voice
	Passages []Passage
	// Length is the bytes in its passages.
	Length int
	// Foreign says that a user wrote it in a language that the scorer hardly knows.
	Foreign bool

	about      []atomic.Pointer[Terms]
	quotations []atomic.Pointer[Quotation]
}

// read holds, for each voice, about as much prose as there is in the chunks that queries read side by side.
var read = [voices]memo[*Message]{{limit: 1 << 17}, {limit: 1 << 17}, {limit: 1 << 17}, {limit: 1 << 17}}

// Read returns a row's prose, scored by the built-in scorer. A call or a result has
// none. However many readers ask, a row is split, parsed and scored once: they
// share the message, and must not change it.
func Read(row *memory.Row) *Message {
	if row.Role == memory.RoleCall || row.Role == memory.RoleResult {
		return &Message{Voice: Written}
	}
	scored := func(text string) *Message {
		m := Unscored(&memory.Row{Role: row.Role, Closing: row.Closing, Via: row.Via, Text: text})
		Trained().Score(m)
		return m
	}
	if row.Via == memory.ViaAnswer {
		return scored(row.Text)
	}
	return read[VoiceOf(row)].get(row.Text, scored)
}

// Unscored returns a row's prose with no scores. What a user only quotes is left out.
func Unscored(row *memory.Row) *Message {
	m := &Message{Voice: VoiceOf(row)}
	switch {
	case row.Via == memory.ViaAnswer:
		m.Passages = passagesOf(answered(row.Text))
	case m.Voice == User:
		m.Passages = usersPassages(row.Text)
	default:
		m.Passages = Passages(row.Text)
	}
	m.about, m.quotations = make([]atomic.Pointer[Terms], len(m.Passages)), make([]atomic.Pointer[Quotation], len(m.Passages))
	for i := range m.Passages {
		p := &m.Passages[i]
		p.Offset = m.Length
		m.Length += len(p.Text)
	}
	m.Foreign = m.Voice == User && !m.Known()
	return m
}

// About returns the terms of the i-th passage, with the parts of its names. Of most passages nobody asks.
func (m *Message) About(i int) Terms {
	if m.about[i].Load() == nil {
		m.about[i].Store(new(m.Passages[i].TermsWithParts()))
	}
	return *m.about[i].Load()
}

// Score scores the passages of a message.
func (s Scorer) Score(m *Message) {
	var f Features
	clear(m.quotations) // they depend on the scores
	for i := range m.Passages {
		s.Features(&f, m, i)
		m.Passages[i].Score = s.score(&f)
	}
}

// Known reports whether the message is in a language that the scorer can judge:
// whether two thirds of its words are in Latin letters and in its vocabulary.
func (m *Message) Known() bool {
	english, other := 0, 0
	for i := range m.Passages {
		for _, w := range m.Passages[i].Words {
			switch {
			case w.Kind != Plain:
			case isASCII(w.Text) && Trained().find(w.Feature()) != "":
				english++
			default:
				other++
			}
		}
	}
	return english >= 2*other
}

// isASCII reports whether a word has only ASCII in it.
func isASCII(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r > '~' })
}

// answered turns "question"="answer" pairs into paragraphs. A reply that gives an
// order stands alone, and any other is joined to its question.
func answered(pairs string) (out []Paragraph) {
	for {
		head, tail, found := strings.Cut(pairs, `"="`)
		if !found {
			return out
		}
		end := strings.LastIndexByte(tail, '"')
		if next := strings.Index(tail, `"="`); next >= 0 {
			end = max(strings.LastIndex(tail[:next], `", "`), strings.LastIndex(tail[:next], "\"\n\""))
		}
		if end < 0 {
			return out
		}
		_, question, _ := strings.Cut(head, `"`)
		asked := Split(Unmarked(strings.ReplaceAll(question, "\n", " ")))
		reply := Split(Unmarked(strings.ReplaceAll(strings.TrimSuffix(tail[:end], " (Recommended)"), "\n", " ")))
		if !Parse(reply[0]).IsStandingOrder() {
			out, reply = append(out, Paragraph{Text: asked[len(asked)-1] + " → " + reply[0], Answer: true}), reply[1:]
		}
		if len(reply) > 0 {
			out = append(out, Paragraph{Text: strings.Join(reply, " ")})
		}
		pairs = tail[end+1:]
	}
}
