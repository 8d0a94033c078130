package extractive

import (
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence open work.
const (
	saysDeferred = 2.2 // "in a follow-up"
	saysUndone   = 2.0 // "not yet implemented"
	openByUser   = 1.0 // the user put it off
	openHeaded   = 2.0 // it is listed under a heading such as "Remaining work"
	weightTodo   = 2.0 // an item left unticked on the agent's list

	// closingCoverage is the share of an item's terms that a report of work done must have to close it.
	closingCoverage = 0.6
	keptReports     = 300
	// longestReport is the most terms in a report; a longer one would match anything.
	longestReport = 30
	longestList   = 20
)

var openPolicy = policy{floor: 2, decay: 0.9, halfLife: 14 * day}

// openWork finds what was left unfinished or put off, and not done since.
type openWork struct {
	Ledger ledger
	// Reports are the latest reports of work done, for items that are read after them.
	Reports []report `json:",omitempty"`
	// Passed is when the tests last passed, which closes what says that they fail.
	Passed  time.Time `json:",omitzero"`
	Tests   calls     `json:",omitempty"`
	Commits commits
	Lists   threads[todoList]
}

type report struct {
	Terms prose.Terms
	Time  time.Time `json:",omitzero"`
}

// todoList is the state of a session's to-do list.
type todoList struct {
	Unticked []string `json:",omitempty"`
	// Worked says whether the agent has edited since it wrote the list.
	Worked bool `json:",omitempty"`
}

func (o *openWork) read(row *memory.Row) {
	switch row = o.Commits.resolve(row); row.Role {
	case memory.RoleNote:
		if c := noteClaim(row, memory.QueryOpenWork); c != nil {
			o.open(c)
		} else {
			o.readProse(prose.Passages(row.Text), 0, row)
		}
	case memory.RoleUser:
		o.readProse(userPassages(row), openByUser, row)
	case memory.RolePlan, memory.RoleDocument, memory.RoleCommit:
		o.readProse(prose.Passages(row.Text), 0, row)
	case memory.RoleAssistant:
		if row.Closing && !row.Subagent {
			o.readClosing(row)
		}
	case memory.RoleCall:
		o.readCall(row)
	case memory.RoleResult:
		o.readResult(row)
	}
}

func (o *openWork) readResult(row *memory.Row) {
	call, ok := o.Tests.close(row)
	if !ok || slices.ContainsFunc(work(call.Line, row.Dir), func(c shell.Command) bool { return c.Failed(row) }) {
		return
	}
	o.Passed = latest(o.Passed, row.Time)
	o.Ledger.remove(func(c *claim) bool { return !row.Time.Before(c.Last) && saysTestsFail(c) })
}

func (o *openWork) readCall(row *memory.Row) {
	o.Ledger.Gone.noteCall(row)
	switch {
	case row.Action == memory.ActionTodo && !row.Subagent:
		o.readList(row)
	case row.Action == memory.ActionEdit:
		o.Lists.of(row).Worked = true
	case row.Action == memory.ActionRun && strings.Contains(row.Text, "test"):
		if slices.ContainsFunc(work(row.Text, row.Dir), shell.Command.RunsAllTests) {
			o.Tests.open(row)
		}
	}
}

// saysTestsFail reports whether a claim is about failing tests, and not about some other failure.
func saysTestsFail(c *claim) bool {
	lower := strings.ToLower(c.Text)
	tests := strings.Contains(lower, "test") || strings.Contains(lower, "spec") || strings.Contains(lower, "suite")
	return tests && prose.Parse(c.Text).Has(prose.Trouble) || strings.Contains(lower, "existing") && strings.Contains(lower, "failure")
}

// readClosing reads the end of a turn. Agents often finish their list without
// ticking it, so a report of work that leaves nothing open clears the list.
func (o *openWork) readClosing(row *memory.Row) {
	message := prose.Passages(row.Text)
	if list := o.Lists.of(row); list.Worked && prose.Mentions(message, prose.Done) && !prose.Mentions(message, prose.Postponing) {
		o.forget(list)
	}
	o.readProse(message, 0, row)
}

func (o *openWork) readProse(message []prose.Passage, source float64, row *memory.Row) {
	// What a message reports as done comes first, so that it cannot close what the same message leaves open.
	for _, p := range message {
		reports := row.Role == memory.RoleCommit || p.Paragraph.Ticked || p.Has(prose.Done) && row.Role != memory.RolePlan
		if reports && !p.Has(prose.Deferral|prose.Undone|prose.Hedge) && !p.Asks() {
			o.Ledger.Gone.noteSentence(p.Sentence, row)
			o.done(p.Sentence, row)
		}
	}
	for _, p := range message {
		if weight := openWeight(p, row); weight > 0 {
			if quote, ok := p.Quote(); ok && !quote.IsVague() && len(quote.TermsOutside(prose.Postponing)) >= prose.FewestTerms {
				o.open(newClaim(quote, weight+source, row))
			}
		}
	}
}

// openWeight says how much the passage sounds like open work, or zero if not at all.
func openWeight(p prose.Passage, row *memory.Row) float64 {
	listed := p.Paragraph.Item && !p.Paragraph.Nested && len(p.Previous.Words) == 0 && p.IsUnder(prose.Agenda) ||
		isLabelled(p.Sentence, prose.Agenda)
	if p.Paragraph.Ticked || !listed && !p.Has(prose.Postponing) || p.Asks() || p.Starts(prose.Condition) || p.Has(prose.Done) && p.Has(prose.Removal) ||
		isSupposed(p.Sentence) || p.Says("todo", "follow-up") && p.Says("saved", "committed", "sent") ||
		p.Has(prose.Hedge) && (row.Role != memory.RoleUser || p.Has(prose.Undone)) {
		return 0
	}
	return max(
		bonus(p.Has(prose.Deferral) || p.Has(prose.Someday) && p.Has(prose.Pledge) && !p.Has(prose.Condition), saysDeferred),
		bonus(p.Has(prose.Undone) && !p.Starts(prose.Order), saysUndone),
		bonus(listed && !p.Starts(prose.Errand), openHeaded),
	)
}

// isSupposed reports whether what sounds unfinished is only a condition: "skip it if it hasn't been built".
func isSupposed(s prose.Sentence) bool {
	at := s.Find(prose.Undone)
	return at > 0 && s.Before(at).Says("if", "when", "unless", "whether")
}

// isWindUp reports whether a to-do item only winds a session up, and is of no use to the next.
func isWindUp(s prose.Sentence) bool {
	return s.SaysFirst("commit", "push", "run", "monitor", "wait", "summarize", "report")
}

// readList follows a to-do list. Each version replaces the session's last.
func (o *openWork) readList(row *memory.Row) {
	list := o.Lists.of(row)
	o.forget(list)
	for line := range strings.Lines(row.Text) {
		if item, ok := strings.CutPrefix(line, "[x] "); ok {
			o.done(prose.Parse(item), row)
		}
	}
	for line := range strings.Lines(row.Text) {
		if item, ok := strings.CutPrefix(line, "[ ] "); ok && len(list.Unticked) < longestList {
			if s := prose.Parse(strings.TrimSpace(item)); prose.IsWhole(s) && !s.Dangles() && !isWindUp(s) {
				c := newClaim(s, weightTodo, row)
				list.Unticked = append(list.Unticked, c.Text)
				o.open(c)
			}
		}
	}
}

func (o *openWork) forget(list *todoList) {
	o.Ledger.remove(func(c *claim) bool { return slices.Contains(list.Unticked, c.Text) })
	*list = todoList{}
}

func (o *openWork) open(c *claim) {
	closed := o.Passed.After(c.Last) && saysTestsFail(c) ||
		slices.ContainsFunc(o.Reports, func(r report) bool { return r.Time.After(c.Last) && r.closes(c) })
	if !closed {
		o.Ledger.add(c, openPolicy)
	}
}

func (o *openWork) done(s prose.Sentence, row *memory.Row) {
	r := report{s.TermsWithParts(), row.Time}
	if s.Has(prose.Negation) {
		r.Terms = r.Terms.Without(s.Stance().Against)
	}
	if len(r.Terms) < prose.FewestTerms || len(r.Terms) > longestReport {
		return
	}
	o.Ledger.Now = latest(o.Ledger.Now, row.Time)
	o.Ledger.remove(func(c *claim) bool { return !r.Time.Before(c.Last) && r.closes(c) })
	o.Reports = lastOf(append(o.Reports, r), keptReports)
}

func (r report) closes(c *claim) bool {
	task := c.meaning().task
	return task.Shared(r.Terms) >= min(prose.FewestTerms, len(task)) && task.Coverage(r.Terms) >= closingCoverage
}

func (o *openWork) entries(room int) []memory.Entry { return o.Ledger.choose(openPolicy, room) }
