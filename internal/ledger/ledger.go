// Package ledger weighs what was said against the rest of a project's history.
//
// The scorer in package prose judges a sentence by its own words. A ledger keeps the
// sentences that may last, with what went on around them, strikes out those that later
// words overturn, and has a forest of trees judge the rest by how the history bears them
// out. docs/scorer.md says how both are trained.
package ledger

import (
	"cmp"
	"slices"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/steady"
	"github.com/mem-engine/mem/memory"
)

const (
	// Kept is the limit of the ledgers that the judges were trained on.
	Kept = 500
	// A ledger may grow by one part in slackShare past its limit before it is cut back.
	slackShare = 2
	// The least chance of being a lasting thing of its class, with which a sentence is kept.
	// A user's habit may be in words that look slight, so less is asked of theirs.
	leastChance, leastUserChance = 0.03, 0.012
	// highestBar is the most that a full ledger asks.
	highestBar = 0.12
)

// Ledger holds the statements of one class. Its state depends on the rows that it has
// read and their order, and survives being saved: a new field needs its place in saved.go.
type Ledger struct {
	Class prose.Class
	// Limit is how many statements are kept. Zero is all.
	Limit int
	// Statements are in the order read.
	Statements []*Statement
	Sessions   map[SessionID]*session
	// Messages counts the messages read.
	Messages int
	// Bar is the chance of lasting that an agent's sentence needs, once the ledger has been full.
	Bar     float32
	Removed removals
	Reports []report
}

// Read takes in a row. The message is its prose, or nil if that is not to be read.
func (l *Ledger) Read(row *memory.Row, m *prose.Message) {
	if row.Subagent {
		return
	}
	at := l.session(row)
	if m == nil || len(m.Passages) == 0 {
		l.noteWork(at, row)
		return
	}
	l.Messages++
	around := summarize(m)
	l.noteMessage(at, row, m, around)
	l.Hear(row, m)
	for i := range m.Passages {
		p := &m.Passages[i]
		if l.admits(p, m.Voice) && len(m.About(i)) > 0 {
			l.Put(at.statement(row, m, i, around))
		} else if m.Voice == prose.User && !p.Pasted && p.TellsOfChange() {
			l.putIfItOverrules(at.statement(row, m, i, around))
		}
	}
	at.Previous = ofOdds(around.best)
}

// admits reports whether a passage may be a lasting thing of the ledger's class.
func (l *Ledger) admits(p *prose.Passage, voice prose.Voice) bool {
	least := max(leastChance, l.Bar)
	if voice == prose.User && !p.Pasted {
		if least = leastUserChance; l.Class == prose.Rule && p.IsStandingOrder() {
			return true
		}
	}
	lasts := steady.Logistic(max(p.Score[prose.Lasts], p.Score[prose.Wanted]))
	if lasts < least {
		return false
	}
	return p.Class(voice) == l.Class && lasts >= 2*least || lasts*p.Score.Chance(prose.Head(l.Class)) >= least
}

// Put enters a statement. Of two that conflict, the later by its own time stays.
func (l *Ledger) Put(s *Statement) {
	s.N = l.Messages
	if l.Sessions[s.Session] == nil {
		l.sessionByID(s.Session)
	}
	if l.isDone(s) || !l.settle(s) {
		return
	}
	l.Statements = append(l.Statements, s)
	if l.Limit > 0 && len(l.Statements) >= l.Limit+l.Limit/slackShare {
		l.cutBack()
	}
}

// Strike removes the statements for which gone is true.
func (l *Ledger) Strike(gone func(*Statement) bool) {
	l.Statements = slices.DeleteFunc(l.Statements, gone)
}

// cutBack keeps the statements that are likeliest to last or to bear another out, and of equals the latest.
func (l *Ledger) cutBack() {
	l.compare(nil, nil)
	promise := func(s *Statement) int {
		own := int(max(s.Signs[signLasts], s.Signs[signWanted])) + int(s.Weight*256)
		if s.Sure {
			own = 256
		}
		return own + int(s.Signs[signEcho]/4) + 8*int(min(s.Signs[signUserClose], 4))
	}
	order := slices.Clone(l.Statements)
	slices.SortFunc(order, func(a, b *Statement) int {
		return cmp.Or(cmp.Compare(promise(b), promise(a)), cmp.Compare(b.N, a.N), cmp.Compare(a.Index, b.Index), cmp.Compare(a.Text, b.Text))
	})
	gone := make(map[*Statement]bool, len(order)-l.Limit)
	for _, s := range order[l.Limit:] {
		gone[s] = true
	}
	l.Strike(func(s *Statement) bool { return gone[s] })
	l.Bar = min(highestBar, steady.Logistic(oddsOf(order[l.Limit].Signs[signLasts]))/2)
	l.forgetSessions()
}
