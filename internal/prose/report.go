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

// Objects reports whether a user's reply opens by refusing the work, or by having it undone.
func (s Sentence) Objects() bool { return s.SaysFirst("no", "nope") || s.Starts(Undo) }

// IsChecklist reports whether a sentence of a report ticks checks off, and does not say what was done.
func (s Sentence) IsChecklist() bool {
	return s.Says("pass", "passes", "passing", "summary") || strings.ContainsAny(s.Text, "✓✅→")
}

// SpeaksOfHousekeeping reports whether a title names upkeep, such as a typo or a review's feedback.
func (s Sentence) SpeaksOfHousekeeping() bool {
	return s.Says("feedback", "wip", "plan", "typo", "lint", "formatting")
}

// Describes reports whether a sentence says what a thing is, and not what was done to it.
func (s Sentence) Describes() bool {
	return len(s.Words) > 0 && s.Words[0].Kind == Plain && !strings.HasSuffix(s.Words[0].Text, "ed") && !s.Has(Done|Change|Contrast)
}
