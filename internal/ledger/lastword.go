package ledger

import (
	"math/bits"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// formers is how many overruled statements one remembers.
	formers = 4
	// leastFormer is how much an overruled statement must have been wanted, for its successor to be told of it.
	leastFormer = 0.15
	// keptReports is how many reports of work are kept for open work that is read after them.
	keptReports = 200
	// longestReport is the most terms in a report; a longer one would match anything.
	longestReport = 30
	// doubtedTurns is how many of the user's messages back a doubt reaches.
	doubtedTurns = 2
)

// report is a sentence that says that work was done.
type report struct {
	Terms prose.Terms
	Time  time.Time
}

// closes reports whether the work that is reported is the work that was open.
func (r report) closes(s *Statement) bool {
	shared := s.terms.Shared(r.Terms)
	return shared >= prose.FewestTerms && (5*shared >= 3*len(s.terms) || 4*shared >= 3*len(r.Terms) && 5*shared >= 2*len(s.terms))
}

func (l *Ledger) isDone(s *Statement) bool {
	return slices.ContainsFunc(l.Reports, func(r report) bool { return r.Time.After(s.Time) && r.closes(s) })
}

// Hear takes note of what a message says was done, changed or removed.
func (l *Ledger) Hear(row *memory.Row, m *prose.Message) {
	if row.Role == memory.RolePlan {
		return // nothing of it is done yet
	}
	for i := range m.Passages {
		p := &m.Passages[i]
		done := p.Has(prose.Done) || p.Paragraph.Ticked || row.Role == memory.RoleCommit
		changed := p.Has(prose.Removal | prose.Change | prose.Contrast)
		if !done && !changed || p.Pasted || p.Has(prose.Hedge) || p.Asks() || len(m.About(i)) > longestReport {
			continue
		}
		if row.Role != memory.RoleDocument {
			for _, name := range p.Removed() {
				l.Remove(name, row.Time)
			}
		}
		r := report{m.About(i), row.Time}
		if done && p.Denies() {
			r.Terms = r.Terms.Without(p.Stance().Against)
		}
		if len(r.Terms) >= prose.FewestTerms {
			l.hearReport(r, done && !p.LeavesWork(), changed, p.Has(prose.Mended))
		}
	}
}

// hearReport marks the statements that a report covers. It strikes out the open work that it
// finishes, and the findings that it mends, unless they are wanted even so.
func (l *Ledger) hearReport(r report, done, changed, mended bool) {
	mask, table := maskOf(r.Terms), r.Terms.Table()
	l.Strike(func(s *Statement) bool {
		// A report that shares under a third of a statement's terms is about something else.
		if 3*bits.OnesCount64(s.mask&mask) < max(3*prose.FewestTerms, len(s.terms)) || r.Time.Before(s.Time) {
			return false
		}
		shared := table.Shared(s.terms)
		cover := uint8(255 * shared * shared / (len(s.terms) * len(r.Terms)))
		if changed {
			s.Signs[signUndone] = max(s.Signs[signUndone], cover)
		}
		if !done {
			return false
		}
		s.Signs[signDone] = max(s.Signs[signDone], cover)
		// A trap in the tools is still there when the code has been changed to avoid it.
		finding := mended && s.Class == prose.Pitfall && !s.Typed() && !s.Sure && (s.Wanted() < 0.5 || s.Signs[signEdited] > 0 || 3*shared >= 2*len(r.Terms))
		return (l.Class == prose.OpenWork || finding) && r.closes(s)
	})
	if done && l.Class == prose.OpenWork {
		l.Reports = append(l.Reports[max(0, len(l.Reports)-keptReports):], r)
	}
}

// hearDoubts strikes out the agent's latest diagnoses when a message says that they were wrong,
// and its last report when the user has it undone.
func (l *Ledger) hearDoubts(at *session, row *memory.Row, m *prose.Message) {
	opening := m.Passages[:min(len(m.Passages), prose.ReplyOpening+1)]
	doubts := prose.Mentions(opening, prose.Doubt)
	undoes := m.Voice == prose.User && opening[0].Starts(prose.Undo)
	if !doubts && !undoes || m.Voice == prose.Written {
		return
	}
	id := SessionOf(row)
	l.Strike(func(s *Statement) bool {
		switch {
		case s.Session != id || s.Voice == prose.User || s.Sure:
			return false
		case undoes && s.Turn == at.Turns && s.Class == prose.Decision:
			return true
		case m.Voice == prose.User:
			return doubts && s.Turn == at.Turns && s.Meaning().Diagnoses
		}
		return at.Turns-s.Turn < doubtedTurns && s.Meaning().Diagnoses
	})
}

func (l *Ledger) putIfItOverrules(s *Statement) {
	targets := s.targets()
	if slices.ContainsFunc(l.Statements, func(old *Statement) bool {
		return !s.Time.Before(old.Time) && targets.admit(s, old) && s.overrules(old)
	}) {
		l.Put(s)
	}
}

// targets holds masks, one of which a statement must have whole to be overruled: the terms
// that are denied, given a value, or assigned anew. It spares nearly all pairs a closer look.
type targets [4]uint64

// targets returns those of the statement. An agent denies many things in passing, so its word counts only when given as news.
func (s *Statement) targets() (t targets) {
	if s.Unfit || !s.Typed() && !s.news {
		return t
	}
	now := s.Meaning()
	if now.Passing || !s.Typed() && !now.Changed && len(now.Values) == 0 {
		return t
	}
	if t[0] = maskOf(now.Against); len(now.Values) == 1 {
		t[1] = maskOf(now.Frame)
	}
	if now.Changed {
		t[2], t[3] = maskOf(now.Subject), maskOf(now.Purpose)
	}
	return t
}

// admit reports whether a statement with these targets could overrule an earlier one.
// Between two of the user's own, or with a note of their feedback, there are more ways, and few enough pairs to try them all.
func (t *targets) admit(s, earlier *Statement) bool {
	for _, mask := range t {
		if mask != 0 && mask&^earlier.mask == 0 {
			return true
		}
	}
	if !s.Typed() || s.Unfit || s.mask&earlier.mask == 0 || !earlier.Typed() && earlier.Weight == 0 {
		return false
	}
	return 2*bits.OnesCount64(s.mask&earlier.mask) >= min(len(s.terms), len(earlier.terms)) || s.Meaning().Naming.Of != 0
}

// settle strikes out what a new statement overrules. It reports false if the statement is itself overruled.
func (l *Ledger) settle(s *Statement) bool {
	var overruled []*Statement
	aims := s.targets()
	armed := s.Typed() || aims != targets{}
	for _, old := range l.Statements {
		switch {
		case old.mask&s.mask == 0:
		case s.Time.Before(old.Time):
			if theirs := old.targets(); theirs.admit(old, s) && old.overrules(s) {
				old.supersede(s, l.Class)
				return false
			}
		case armed && aims.admit(s, old) && s.overrules(old):
			overruled = append(overruled, old)
		}
	}
	if len(overruled) > 1 && len(s.Meaning().Values) > 0 {
		// "The port is now 5000" speaks of one port: the last one mentioned.
		last := slices.MaxFunc(overruled, func(a, b *Statement) int { return a.Time.Compare(b.Time) })
		overruled = slices.DeleteFunc(overruled, func(old *Statement) bool { return !slices.Equal(old.Meaning().Values, last.Meaning().Values) })
	}
	for _, old := range overruled {
		s.supersede(old, l.Class)
	}
	if len(overruled) > 0 {
		l.Strike(func(old *Statement) bool { return slices.Contains(overruled, old) })
	}
	return true
}

// overrules reports whether the statement leaves an earlier one untrue. Only a user can overrule a rule.
func (s *Statement) overrules(earlier *Statement) bool {
	now := s.Meaning()
	if now.Passing || s.Scope != earlier.Scope || !s.Typed() && earlier.Typed() && earlier.Class == prose.Rule {
		return false
	}
	was := earlier.Meaning()
	if now.Naming.Of != 0 && was.Naming.Of != 0 && s.Typed() {
		return now.Naming.Changes(was.Naming) && s.Row != earlier.Row
	}
	return now.Overrules(&was.Stance) && s.Row != earlier.Row
}

// supersede takes the place, and the standing, of an earlier statement.
func (s *Statement) supersede(earlier *Statement, class prose.Class) {
	if earlier.Unfit || earlier.Class != class || !earlier.Sure && earlier.Weight == 0 && earlier.Wanted() < leastFormer {
		return // it was never shown
	}
	if s.Class = class; earlier.Signs[signWanted] > s.Signs[signWanted] {
		copy(s.Signs[:signVoice], earlier.Signs[:])
	}
	s.Sure, s.Weight = s.Sure || earlier.Sure, max(s.Weight, earlier.Weight)
	for _, former := range append([]memory.Former{{Text: earlier.Text, Date: earlier.Time, Row: earlier.Row}}, earlier.Replaces...) {
		if former.Text != s.Text && !slices.ContainsFunc(s.Replaces, func(f memory.Former) bool { return f.Text == former.Text }) {
			s.Replaces = append(s.Replaces, former)
		}
	}
	slices.SortStableFunc(s.Replaces, func(a, b memory.Former) int { return b.Date.Compare(a.Date) })
	s.Replaces = s.Replaces[:min(len(s.Replaces), formers)]
}
