package extractive

import (
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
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
	longestReport = 24
)

var openPolicy = policy{floor: 2, decay: 0.9, halfLife: 14 * day}

// openWork finds what was left unfinished or put off, and not done since.
type openWork struct {
	Ledger ledger
	// Reports are the latest reports of work done, for items that are read after them.
	Reports []report `json:",omitempty"`
	// Lists holds the unticked items of each session's to-do list.
	Lists threads[[]string]
}

type report struct {
	Terms prose.Terms
	Time  time.Time `json:",omitzero"`
}

func (o *openWork) read(row *memory.Row) {
	switch {
	case row.Role == memory.RoleNote:
		if c := noteClaim(row, memory.QueryOpenWork); c != nil {
			o.open(c)
		} else {
			o.readProse(passages(row.Text), 0, row)
		}
	case row.Role == memory.RoleUser:
		if len(row.Text) <= pastedLength {
			o.readProse(userPassages(row), openByUser, row)
		}
	case isAgentProse(row) && row.Closing, row.Role == memory.RolePlan, row.Role == memory.RoleDocument:
		o.readProse(passages(row.Text), 0, row)
	case row.Role == memory.RoleCall && row.Action == memory.ActionTodo:
		o.readList(row)
	default:
		o.Ledger.Gone.noteCall(row)
		for _, p := range passages(commitMessage(row)) {
			if !p.Has(prose.Deferral | prose.Undone) {
				o.done(p.Sentence, row)
			}
		}
	}
}

func (o *openWork) readProse(message []passage, source float64, row *memory.Row) {
	// What a message reports as done cannot close what the same message leaves open.
	for _, p := range message {
		if p.Has(prose.Done) && !p.Has(prose.Deferral|prose.Undone|prose.Hedge) && !p.Asks() && row.Role != memory.RolePlan {
			o.Ledger.Gone.noteSentence(p.Sentence, row)
			o.done(p.Sentence, row)
		}
	}
	var under string
	var headed bool
	for _, p := range message {
		if p.paragraph.Under != under {
			under = p.paragraph.Under
			headed = prose.Parse(under).Has(prose.Agenda)
		}
		weight := max(bonus(p.Has(prose.Deferral), saysDeferred), bonus(p.Has(prose.Undone), saysUndone),
			bonus(headed && p.paragraph.Item && !p.paragraph.Nested && len(p.before.Words) == 0, openHeaded))
		if weight == 0 || p.Asks() || p.Has(prose.Hedge) && row.Role != memory.RoleUser {
			continue
		}
		if quote, ok := p.quote(); ok && len(quote.Terms()) > fewestTerms {
			o.open(newClaim(quote, weight+source, row))
		}
	}
}

// readList follows a to-do list. Each version replaces the session's last.
func (o *openWork) readList(row *memory.Row) {
	list := o.Lists.of(row)
	before := *list
	*list = nil
	o.Ledger.remove(func(c *claim) bool { return slices.Contains(before, c.Text) })
	for line := range strings.Lines(row.Text) {
		if item, ok := strings.CutPrefix(line, "[x] "); ok {
			o.done(prose.Parse(item), row)
		}
	}
	for line := range strings.Lines(row.Text) {
		if item, ok := strings.CutPrefix(line, "[ ] "); ok {
			if s := prose.Parse(strings.TrimSpace(item)); isWhole(s) && !s.Dangles() {
				c := newClaim(s, weightTodo, row)
				*list = append(*list, c.Text)
				o.open(c)
			}
		}
	}
}

func (o *openWork) open(c *claim) {
	if !slices.ContainsFunc(o.Reports, func(r report) bool { return r.Time.After(c.Last) && r.closes(c) }) {
		o.Ledger.add(c, openPolicy)
	}
}

func (o *openWork) done(s prose.Sentence, row *memory.Row) {
	r := report{s.TermsWithParts(), row.Time}
	if len(r.Terms) < fewestTerms || len(s.Terms()) > longestReport {
		return
	}
	o.Ledger.Now = latest(o.Ledger.Now, row.Time)
	o.Ledger.remove(func(c *claim) bool { return !r.Time.Before(c.Last) && r.closes(c) })
	o.Reports = lastOf(append(o.Reports, r), keptReports)
}

func (r report) closes(c *claim) bool {
	task := c.meaning().task
	return task.Shared(r.Terms) >= min(fewestTerms, len(task)) && task.Coverage(r.Terms) >= closingCoverage
}

func (o *openWork) entries(room int) []memory.Entry { return o.Ledger.choose(openPolicy, room) }
