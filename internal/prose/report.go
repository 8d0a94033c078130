package prose

import (
	"slices"
	"strings"
)

// Denies reports whether a sentence says that something is not so. "No longer" tells of a change instead.
func (s Sentence) Denies() bool { return s.Has(Negation) && !s.Says("longer") }

// LeavesWork reports whether a report of work says that some of it remains.
func (s Sentence) LeavesWork() bool { return s.Says("still", "yet", "remaining") }

// OnlyReportsAFix reports whether a sentence says that something was fixed, and not how.
func (s Sentence) OnlyReportsAFix() bool { return s.Starts(Mended) && !s.Says("by") }

// TellsOfChange reports whether a user's sentence may overrule an earlier statement, though it need not be one.
func (s Sentence) TellsOfChange() bool {
	return s.Has(Change|Contrast|Removal|Negation) && !s.Has(Hedge|Momentary) && !s.Asks() ||
		s.Has(Copula) && slices.ContainsFunc(s.Words, func(w Word) bool { return w.Kind == Number }) ||
		s.Naming().Of != 0 || s.IsStandingOrder()
}

// Status reports whether a passage gives its document's status, and if so whether the document is still in force.
func (p *Passage) Status() (inForce, given bool) {
	given = p.SaysFirst("status") || p.Leads && strings.EqualFold(p.Paragraph.Under, "status")
	return given && !p.Says("superseded", "deprecated", "rejected", "withdrawn", "obsolete"), given
}
