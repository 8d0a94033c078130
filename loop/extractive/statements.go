package extractive

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// firmLead puts the entries for the project's memory ahead of the rest.
	firmLead = 0.3
	// usualLength is the bytes in an ordinary entry.
	usualLength = 110
	// leastMerit is what an entry needs to be kept at all, and firmWorth the worth with which it goes ahead.
	leastMerit, firmWorth = 0.1, 0.25
	// A request that is not repeated may be a rule if it sounds somewhat like one, or is likely to last.
	faintSound, likelyToLast = 0.18, 0.4
)

// statements finds the sentences of one class that last: rules, decisions, pitfalls or open work.
type statements struct {
	Ledger    ledger.Ledger `json:"-"`
	Commits   commits
	Deletions deletions `json:",omitempty"`
	Picks     picks     `json:",omitzero"`
	Lessons   lessons   `json:",omitzero"`
	Repairs   repairs   `json:",omitzero"`
	Tasks     tasks     `json:",omitzero"`
	// Void lists the last documents whose status was superseded.
	Void []string `json:",omitempty"`
}

func newStatements(class prose.Class) *statements {
	return &statements{Ledger: ledger.Ledger{Class: class, Limit: ledger.Kept}}
}

func (m *statements) read(row *memory.Row) {
	switch m.Ledger.Class {
	case prose.Decision:
		m.Picks.read(row, &m.Ledger)
		m.Lessons.read(row, &m.Ledger)
	case prose.Pitfall:
		m.Repairs.read(row)
	case prose.OpenWork:
		m.Tasks.read(row, &m.Ledger)
	}
	m.noteFiles(row)
	switch row = m.Commits.resolve(row); {
	case row.Subagent, row.Role == memory.RoleSummary:
	case row.Role == memory.RoleNote:
		m.readNote(row)
	case row.Role == memory.RoleCall, row.Role == memory.RoleResult:
		m.Ledger.Read(row, nil)
	case row.Role != memory.RoleDocument || m.inForce(row):
		m.Ledger.Read(row, prose.Read(row))
	}
}

// noteFiles tells the ledger of the files that a call removes or writes again.
func (m *statements) noteFiles(row *memory.Row) {
	removed, there := m.Deletions.read(row)
	if row.Role == memory.RoleCall {
		there = editedFiles(row)
	}
	for _, file := range there {
		m.Ledger.Restore(prose.NameTerm(file), row.Time)
	}
	for _, file := range removed {
		if strings.Contains(file, ".") {
			m.Ledger.Remove(prose.NameTerm(file), row.Time)
		}
	}
}

// readNote keeps, whole, what an agent asked to have remembered. It is never a rule.
func (m *statements) readNote(row *memory.Row) {
	message := prose.Read(row)
	m.Ledger.Hear(row, message)
	if len(message.Passages) > 0 && message.Passages[0].Class(message.Voice) == m.Ledger.Class {
		note := ledger.NewStatement(shorten(row.Text, 2*prose.LongestQuote), row)
		note.Class, note.Sure = m.Ledger.Class, true
		m.Ledger.Put(note)
	}
}

// inForce reports false for the sections of a document from the one that gives its status as superseded.
func (m *statements) inForce(row *memory.Row) bool {
	for _, p := range prose.Read(row).Passages {
		if inForce, given := p.Status(); given {
			m.Void = slices.DeleteFunc(m.Void, func(source string) bool { return source == row.Source })
			if !inForce {
				m.Void = lastOf(append(m.Void, strings.Clone(row.Source)), liveSessions)
			}
		}
	}
	return !slices.Contains(m.Void, row.Source)
}

// firmShare is the part of a query's room that it may offer to the project's memory. Together
// they fit its default budget, so that retracting one entry makes room for no other.
func firmShare(class prose.Class) float64 {
	return [prose.Classes]float64{prose.Rule: 0.45, prose.Decision: 0.35, prose.Pitfall: 0.4, prose.OpenWork: 0.1}[class]
}

func (m *statements) entries(room int) []memory.Entry {
	firm, tentative := m.Repairs.entries()
	firmRoom := int(firmShare(m.Ledger.Class)*float64(room)) - memory.Size(firm)
	left := room - memory.Size(firm)
	merit := func(r ledger.Ranked) float32 {
		if r.Worth >= firmWorth {
			return firmLead + r.Worth + float32(r.Lasts/2)
		}
		return r.Lasts * 2 * usualLength / float32(usualLength+len(r.Text)) // what lasts, for the room that it takes
	}
	var weaker []memory.Entry
	var offered []*ledger.Statement
	said := map[string]bool{}
	ranked := m.Ledger.Rank(ledger.Trained(), func(s *ledger.Statement) bool {
		return s.Class == m.Ledger.Class && !s.Unfit && (s.Voice != prose.User || s.Typed())
	})
	m.Ledger.Choose(ranked, merit, func(c ledger.Chosen, kept float32) bool {
		if kept < leastMerit {
			return false
		}
		worth := c.Worth * kept / merit(c.Ranked) // less what the entries before it say
		if c = c.Clearest(); c.Class == prose.Rule && !isRule(c) {
			return true
		}
		entry := entryOf(c, wording(c))
		if said[entry.Text] { // two habits can have one clearest wording
			return true
		}
		said[entry.Text] = true
		size := utf8.RuneCountInString(entry.Text)
		if isFirm(&m.Ledger, c, worth) && (c.Sure || size <= firmRoom && !isRepeat(c, offered)) {
			firm, offered, firmRoom = append(firm, entry), append(offered, c.Statement), firmRoom-size
		} else {
			weaker = append(weaker, entry)
		}
		left -= size
		return left > 0
	})
	for _, entry := range append(weaker, tentative...) {
		entry.Tentative = true
		firm = append(firm, entry)
	}
	return fill(firm, room)
}

// isRule reports whether a user's sentence may be a rule at all. A request that every session makes is none.
func isRule(c ledger.Chosen) bool {
	return c.Sure || (c.Wanted() >= faintSound || c.Lasts >= likelyToLast || c.Sessions(true) > 1) && !c.Parsed().IsChore()
}

// wording returns a statement as it is shown.
func wording(c ledger.Chosen) string {
	if c.Sure && !c.Typed() {
		return c.Text // a note
	}
	text := prose.Tidy(c.Text)
	if calm, ok := strings.CutSuffix(text, "!"); ok && !c.Typed() {
		text = calm + "." // a person's exclamation mark is emphasis; an agent's is cheer
	}
	if c.Class != prose.Rule && (!c.Instructs() || c.Answers() || c.Asked() < ledger.HabitSessions) {
		return text
	}
	s := c.Parsed()
	if text = prose.Tidy(prose.Noted(prose.Unasked(text))); c.Scope != "" {
		text = code(c.Scope) + ": " + text
	}
	switch sessions := c.Asked(); {
	case sessions == 1 || s.Has(prose.Standing|prose.Negation|prose.Norm):
		return text
	case sessions < ledger.HabitSessions && (s.Insists() || c.Wanted() >= 0.5):
		return text
	case sessions < ledger.HabitSessions:
		return prose.AskedTwice + text
	}
	return prose.OftenAsked + text
}

// entryOf returns the entry for a statement, with its repeats as evidence.
func entryOf(c ledger.Chosen, text string) memory.Entry {
	evidence := supportOfStatement(c.Statement)
	for _, repeat := range slices.Backward(c.Repeats) {
		evidence.absorb(supportOfStatement(repeat))
	}
	entry := evidence.entry(text)
	entry.Sessions = c.Sessions(false)
	for _, former := range c.Replaces {
		former.Date = realTime(former.Date)
		entry.Replaces = append(entry.Replaces, former)
	}
	return entry
}

func supportOfStatement(s *ledger.Statement) support {
	rows := []memory.SHA{s.Row}
	if s.Context != "" {
		rows = []memory.SHA{s.Context, s.Row}
	}
	return support{Rows: rows, Last: s.Time, Sessions: 1, Recent: []ledger.SessionID{s.Session}}
}
