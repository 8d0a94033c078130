// Package sieve is the cheap half of a model's update gate. Of a project's
// history it lets through the sentences that may bear on a default query, each
// with what is needed to understand it. Tool calls and their output never pass.
package sieve

import (
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// classes gives the class of sentence that each default query asks for.
var classes = map[string]prose.Class{
	memory.QueryRules: prose.Rule, memory.QueryDecisions: prose.Decision,
	memory.QueryPitfalls: prose.Pitfall, memory.QueryOpenWork: prose.OpenWork,
}

// Reads returns the kinds of rows that can pass.
func Reads() []memory.Kind {
	return []memory.Kind{memory.KindUser, memory.KindAssistant, memory.KindClosing, memory.KindDocument}
}

// Sieve holds rows that a model has not read. Rows go in first, in order of time,
// and then [Sieve.Chunks] says what passes. It is not safe for concurrent use.
type Sieve struct {
	ledgers [prose.Classes]ledger.Ledger
	// messages are the unread ones, in order.
	messages []*message
	byRow    map[memory.SHA]*message
	// latest has each session's last message, and uses the sentences that have each term.
	latest map[string]*message
	uses   map[prose.Term][]*sentence
	// passing is worked out when it is first needed.
	passing *[prose.Classes][]pick
}

// message is an unread row of prose.
type message struct {
	row       memory.SHA
	role      memory.Role
	text      string
	session   string
	time      time.Time
	voice     prose.Voice
	sentences []*sentence
	// place is its index among the messages, and previous and next are its neighbours in its session.
	place          int
	previous, next *message
	// known says that the scorer can judge its language.
	known bool
}

// sentence is what the sieve keeps of a passage.
type sentence struct {
	*message
	index int
	// span is empty if the passage could not be found in the text.
	span  span
	about prose.Terms
	// class is its likeliest, and shares has the chance of each.
	class  prose.Class
	shares [prose.Classes]float32
	// alone says that it makes sense with nothing around it, and opens that it starts a paragraph.
	alone, opens, asks bool
	// revises says that it reports a change, a removal, a doubt or finished work.
	revises bool
	// defers is how much it sounds like work that is put off.
	defers float32
}

// New returns an empty sieve.
func New() *Sieve {
	s := &Sieve{byRow: map[memory.SHA]*message{}, latest: map[string]*message{}, uses: map[prose.Term][]*sentence{}}
	for class := range prose.Classes {
		s.ledgers[class] = ledger.Ledger{Class: class, Limit: ledger.Kept}
	}
	return s
}

// AddEarlier takes in a row that the model is past. None of it passes, but it tells
// what is said again and again.
func (s *Sieve) AddEarlier(row *memory.Row) { s.read(row) }

// Add takes in an unread row.
func (s *Sieve) Add(row *memory.Row) {
	parsed := s.read(row)
	if parsed == nil {
		return
	}
	m := &message{
		row: row.SHA, role: row.Role, text: row.Text, session: row.Session, time: row.Time, voice: parsed.Voice,
		place: len(s.messages), previous: s.latest[row.Session], known: !parsed.Foreign,
	}
	if m.previous != nil {
		m.previous.next = m
	}
	s.messages, s.byRow[row.SHA], s.latest[row.Session] = append(s.messages, m), m, m

	finder := newLocator(row.Text)
	for i := range parsed.Passages {
		p := &parsed.Passages[i]
		one := &sentence{
			message: m, index: i, about: parsed.About(i), asks: p.Asks(), opens: p.Previous.Text == "",
			alone:   p.Score.Chance(prose.Alone) >= leastAlone,
			revises: p.Has(prose.Change | prose.Removal | prose.Done | prose.Doubt | prose.Undo | prose.Contrast | prose.Negation),
		}
		one.class, one.defers = p.Class(m.voice), deferral(p)
		for class := range prose.Classes {
			one.shares[class] = p.Score.Chance(prose.Head(class))
		}
		if row.Via == memory.ViaAnswer {
			one.span, one.alone = finder.findAnswer(p.Text), true
		} else {
			one.span = finder.find(p.Text)
		}
		m.sentences = append(m.sentences, one)
		if m.voice != prose.Aside {
			for _, term := range one.about {
				s.uses[term] = append(s.uses[term], one)
			}
		}
	}
}

// read shows a row to the ledgers, and returns its prose if any of that can pass.
func (s *Sieve) read(row *memory.Row) (parsed *prose.Message) {
	if !row.Subagent && slices.ContainsFunc(Reads(), row.Is) {
		parsed = prose.Read(row)
	}
	for class := range s.ledgers {
		s.ledgers[class].Read(row, parsed)
	}
	return parsed
}
