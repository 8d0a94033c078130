package ledger

import (
	"cmp"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strings"
	"unsafe"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// liveSessions is how many sessions can be under way at once without one losing its context.
	liveSessions = 16
	// templateLength is the length of a message past which a person would not type it twice alike.
	templateLength = 200
)

// SessionID stands for a session's name, which would take more room.
type SessionID uint32

// SessionOf returns the id of a row's session.
func SessionOf(row *memory.Row) SessionID {
	// A conversion to bytes would allocate, many times for every row.
	return SessionID(crc32.ChecksumIEEE(unsafe.Slice(unsafe.StringData(row.Session), len(row.Session))))
}

// session is what a ledger recalls of a session from one row to the next.
type session struct {
	// Turns counts the user's messages, and Edits the agent's edits.
	Turns, Edits int
	// TurnEdits and TurnFailures count from the user's last message.
	TurnEdits, TurnFailures int
	// Noted says that the agent has written to its instructions since then.
	Noted bool
	// Prompted is what that message promised, and Previous the best score in the last message of any.
	Prompted, Previous uint8
	// ByAgent says who spoke last. They began at message Since, and the speaker before at Before.
	ByAgent       bool
	Since, Before int
	// Folder is that of the file that the agent last edited or read.
	Folder string
}

func (l *Ledger) session(row *memory.Row) *session { return l.sessionByID(SessionOf(row)) }

func (l *Ledger) sessionByID(id SessionID) *session {
	if l.Sessions == nil {
		l.Sessions = map[SessionID]*session{}
	}
	if l.Sessions[id] == nil {
		if l.Limit > 0 && len(l.Sessions) > 2*(l.Limit+liveSessions) {
			l.forgetSessions()
		}
		l.Sessions[id] = &session{Since: l.Messages + 1, Before: l.Messages + 1}
	}
	return l.Sessions[id]
}

// forgetSessions drops the sessions that have no statement and are not among the latest.
func (l *Ledger) forgetSessions() {
	latest := slices.SortedFunc(maps.Keys(l.Sessions), func(a, b SessionID) int {
		return cmp.Or(cmp.Compare(l.Sessions[b].Since, l.Sessions[a].Since), cmp.Compare(a, b))
	})
	kept := map[SessionID]bool{}
	for _, id := range latest[:min(len(latest), liveSessions)] {
		kept[id] = true
	}
	for _, s := range l.Statements {
		kept[s.Session] = true
	}
	maps.DeleteFunc(l.Sessions, func(id SessionID, _ *session) bool { return !kept[id] })
}

// since returns a session's statements from the n-th message on, the latest first.
func (l *Ledger) since(id SessionID, n int) (recent []*Statement) {
	for _, s := range slices.Backward(l.Statements) {
		if s.N < n {
			break
		}
		if s.Session == id {
			recent = append(recent, s)
		}
	}
	return recent
}

// noteWork counts a call or its result.
func (l *Ledger) noteWork(at *session, row *memory.Row) {
	if row.Role == memory.RoleResult && row.Failed {
		at.TurnFailures++
	}
	if row.Role != memory.RoleCall {
		return
	}
	if len(row.Paths) > 0 && l.Class == prose.Rule && !path.IsAbs(row.Paths[0]) {
		at.Folder = strings.Clone(path.Dir(row.Paths[0]))
	}
	if row.Action == memory.ActionEdit {
		at.Edits++
		at.TurnEdits++
		at.Noted = at.Noted || slices.ContainsFunc(row.Paths, host.HoldsInstructions)
		for _, s := range l.since(SessionOf(row), at.Before) {
			if at.Noted && s.Turn == at.Turns {
				s.Signs[signNoted] = 1
			}
			if s.Voice != prose.User && s.Signs[signEdited] < 3 && s.isEditedBy(row) {
				s.Signs[signEdited]++
			}
		}
	}
}

// surroundings are the scores of a message as a whole, in log odds.
type surroundings struct{ best, second, mean, confirms, prompts float32 }

func summarize(m *prose.Message) surroundings {
	a := surroundings{best: leastOdds, second: leastOdds, confirms: leastOdds, prompts: leastOdds}
	for i := range m.Passages {
		score := &m.Passages[i].Score
		a.second, a.best = max(a.second, min(a.best, score[prose.Lasts])), max(a.best, score[prose.Lasts])
		a.mean += score[prose.Lasts] / float32(len(m.Passages))
		a.prompts = max(a.prompts, score[prose.Prompts])
		if i < prose.ReplyOpening {
			a.confirms = max(a.confirms, score[prose.Confirms])
		}
	}
	return a
}

// noteMessage moves a session on, and tells the other speaker's last statements how they were answered.
func (l *Ledger) noteMessage(at *session, row *memory.Row, m *prose.Message, around surroundings) {
	byAgent := m.Voice != prose.User
	turned := byAgent != at.ByAgent
	if turned {
		at.ByAgent, at.Before, at.Since = byAgent, at.Since, l.Messages
	}
	for _, s := range l.since(SessionOf(row), at.Before) {
		if s.N < at.Since {
			s.Signs[signReplyBest] = max(s.Signs[signReplyBest], ofOdds(around.best))
			if turned {
				s.Signs[signConfirmed] = ofOdds(around.confirms)
			}
		}
	}
	l.hearDoubts(at, row, m)
	if !byAgent {
		at.Turns++
		at.TurnEdits, at.TurnFailures, at.Noted, at.Prompted = 0, 0, false, ofOdds(around.prompts)
	}
}

// statement returns the statement for a message's i-th passage, with the signs that it has so far.
func (at *session) statement(row *memory.Row, m *prose.Message, i int, around surroundings) *Statement {
	p := &m.Passages[i]
	quote := m.Quotation(i)
	s := newStatement(quote, row)
	s.Unfit, s.Index, s.Class, s.Turn, s.Edits = !quote.Whole, i, p.Class(m.Voice), at.Turns, at.Edits
	if s.Class == prose.OpenWork && (p.Starts(prose.Done) || p.Paragraph.Ticked) || p.OnlyReportsAFix() {
		s.Unfit = true
	}
	if m.Voice != prose.User {
		s.Unfit = s.Unfit || m.IsOffer(i) || p.IsGuess() || p.Starts(prose.Narration) && !p.Has(prose.Reason) ||
			row.Role == memory.RoleCommit && i == 0 && !p.Has(prose.Reason) // the timeline has the subjects
	} else {
		s.Sure, s.Foreign = !p.Pasted && p.IsStandingOrder(), m.Foreign
		s.Unfit = s.Unfit || !s.Sure && (p.IsGuess() || s.Class == prose.Rule && (p.Has(prose.Momentary) || !quote.Prescribes() || quote.IsErrand() || quote.LimitsTask()))
		if p.SaysThisPackage() {
			s.Scope = strings.Clone(scopeOf(row.Dir, at.Folder))
		}
		if m.Length > templateLength {
			for _, near := range m.Passages[max(0, i-1):min(len(m.Passages), i+2)] {
				s.Setting = crc32.Update(s.Setting, crc32.IEEETable, []byte(near.Text))
			}
		}
	}

	g := &s.Signs
	for head := range prose.Confirms {
		g[head] = ofOdds(p.Score[head])
	}
	g[signVoice], g[signAnswer], g[signPasted] = uint8(m.Voice), ofBool(p.Paragraph.Answer), ofBool(p.Pasted)
	g[signBreaksIn], g[signNoted] = ofBool(row.Via == memory.ViaRejection || row.Via == memory.ViaQueue), ofBool(at.Noted)
	if s.Typed() {
		g[signInsists], g[signInstructs], g[signChore] = ofBool(quote.Insists()), ofBool(quote.Instructs()), ofBool(quote.IsChore() || quote.OrdersRelease())
	}
	g[signLength], g[signTerms], g[signNames] = ofCount(len(quote.Text)/4), ofCount(len(s.terms)), ofCount(p.Names())
	if g[signMoment] = ofBool(quote.OfTheMoment); quote.OneCase {
		g[signMoment] = oneCase
	}
	g[signJoined] = ofBool(len(quote.Text) > len(p.Text))
	g[signOffset], g[signMessageLength] = ofCount(p.Offset/32), ofCount(m.Length/32)
	if i > 0 {
		g[signBefore] = ofOdds(m.Passages[i-1].Score[prose.Lasts])
	}
	if i+1 < len(m.Passages) {
		g[signAfter] = ofOdds(m.Passages[i+1].Score[prose.Lasts])
	}
	if g[signMessageBest] = ofOdds(around.best); p.Score[prose.Lasts] == around.best {
		g[signMessageBest] = ofOdds(around.second)
	}
	g[signMessageMean], g[signPrompted], g[signPrevious] = ofOdds(around.mean), at.Prompted, at.Previous
	g[signTurn], g[signFailures], g[signEdits] = ofCount(at.Turns), ofCount(at.TurnFailures), ofCount(at.TurnEdits)
	return s
}

// scopeOf names the package that "this package" means: the one in a monorepo's
// "packages" or "apps" where the agent is at work, or else the folder that it was started in.
func scopeOf(dir, folder string) string {
	parts := strings.Split(path.Join(dir, folder), "/")
	for i := len(parts) - 2; i >= 0 && i >= strings.Count(dir, "/")-1; i-- {
		if slices.Contains([]string{"packages", "apps", "crates", "services", "libs", "modules"}, parts[i]) {
			return parts[i] + "/" + parts[i+1]
		}
	}
	if dir == "" {
		return ""
	}
	return path.Base(dir)
}
