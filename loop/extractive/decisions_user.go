package extractive

import (
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

func (d *decisions) readUser(row *memory.Row) {
	thread, message := d.Threads.of(row), userPassages(row)
	if len(message) > 0 && message[0].Starts(prose.Correction) {
		d.withdraw(thread.Report, message[0].Sentence)
	}
	offered, stake, debated := thread.Offer, thread.deliberation(), thread.Talk >= debate
	*thread = discussion{
		Talk:  thread.Talk,
		Chore: len(message) == 0 || len(row.Text) > prose.PastedLength || message[0].Has(prose.Perusal|prose.Trouble),
	}
	if row.Via == memory.ViaAnswer {
		for _, a := range answersIn(row.Text) {
			if s := prose.Parse(a.question + " → " + a.answer); a.settles() && prose.IsWhole(s) && !s.Dangles() {
				d.add(s, standsPicked+byUser, row)
			}
		}
		return
	}

	if picked, ok := offered.pickedBy(replyIn(row, message)); ok {
		c := d.claim(picked, standsPicked+stake+decisionWeight(picked), row)
		c.Firm, c.Rows = false, []memory.SHA{offered.Row, c.Rows[0]}
		d.Ledger.add(c, decisionPolicy)
	}
	for _, p := range message {
		d.Ledger.Gone.noteSentence(p.Sentence, row)
		if weight := max(statedWeight(p.Trimmed(), debated), bonus(isForTheRecord(p.Sentence), saysFact)); weight > 0 {
			if quote, ok := p.Quote(); ok {
				d.add(quote, weight+byUser+stake, row)
			} else if head, ok := p.Head(); ok && head.Has(prose.Choice) {
				d.add(head, weight+byUser+stake, row)
			}
		} else if p.Has(prose.Standing) {
			d.overruleWith(p, row)
		}
	}
	d.Topics.note(message, row)
}

// withdraw takes back what a report of work said, so far as the user's reply objects to it.
func (d *decisions) withdraw(report memory.SHA, reply prose.Sentence) {
	all, objection := reply.Says("undo", "revert", "wrong"), reply.Terms()
	d.Ledger.remove(func(c *claim) bool {
		return c.Rows[0] == report && (all || objection.Shared(c.meaning().terms) > 0)
	})
}

// statedWeight says how much a user's sentence sounds like a decision or a fact.
// Users also report and wonder in the same words, so it must show an intent.
func statedWeight(s prose.Sentence, debated bool) float64 {
	switch {
	case s.Asks(), s.Has(prose.Hedge) && !s.Has(prose.Choice), s.Has(prose.Standing | prose.Perusal), s.Starts(prose.Condition),
		tellsOfSelf(s) && !s.Has(prose.Choice), isNudge(s):
		return 0
	case isFact(s):
		return max(saysFact, decisionWeight(s))
	case s.Has(prose.Choice), s.Has(prose.Intent) && s.Has(prose.Contrast|prose.Reason):
		return decisionWeight(s)
	case debated && (s.Has(prose.Intent|prose.Preference) || s.Starts(prose.Removal)) && len(s.Terms()) >= fewestOutcomeTerms &&
		!s.Has(prose.Chore|prose.Momentary|prose.Request):
		return standsConcluded + decisionWeight(s)
	}
	return 0
}

// tellsOfSelf knows "I noticed that…" and "when I reload, the total is zero".
func tellsOfSelf(s prose.Sentence) bool {
	return s.Starts(prose.Narration) || s.Says("when") && s.Says("i")
}

// isNudge knows "go with the patch" and "switch to main", which only move the session along.
func isNudge(s prose.Sentence) bool {
	return s.Starts(prose.Chore) && (len(s.Terms()) <= prose.FewestTerms || s.Says("continue")) ||
		s.Says("switch") && s.Says("branch", "main", "master")
}

// isForTheRecord reports whether the user marks a statement as something to know.
func isForTheRecord(s prose.Sentence) bool {
	return s.SaysFirst("note", "fyi") && s.Words[0].Cues&prose.Filler != 0 && !s.Asks()
}

// isFact reports whether the sentence is a short statement of how the project is set up.
func isFact(s prose.Sentence) bool {
	const mostWords = 16
	if len(s.Words) == 0 || len(s.Words) > mostWords || s.Has(prose.Trouble|prose.Momentary|prose.Undone|prose.Deferral|prose.Narration|prose.Looks|prose.Verdict) ||
		strings.ContainsAny(s.Text, "{}") {
		return false
	}
	switch stance := s.Stance(); {
	case len(stance.Frame) == 1 && s.Says("output", "result", "response", "status", "count", "total", "value", "answer", "error"):
		return false // what was seen just now
	case len(stance.Values) == 1 && len(stance.Frame) > 0 && s.Words[0].Kind != prose.Number:
		// "The port is 4000", "set the port to 4000".
		return s.Has(prose.Copula|prose.Norm) && !s.Dangles() && !s.Says("actually") ||
			s.Starts(prose.Change|prose.Directive|prose.Order) && s.Says("to")
	case s.Has(prose.Norm):
		return false
	case s.Has(prose.Setup): // "The API uses Postgres."
		return len(stance.For) >= prose.FewestTerms || stance.Dropped
	case s.Has(prose.Copula) && s.Has(prose.Change): // "The cache is now Redis."
		return len(stance.Subject) > 0 && len(stance.Object) == 1
	default: // "We dropped Redis", "use Redis for the cache".
		return stance.Dropped || s.SaysFirst("use") && s.Says("for")
	}
}
