package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// The forms of a rule that no one phrase gives away.

const (
	// longestConvention is the most words in a rule that is put without a verb of command.
	longestConvention = 12
	// longestMaxim is the most words in a sentence that is taken to be general for naming no one thing.
	longestMaxim = 8
)

// isTerseRule knows "Tabs, not spaces", "Type hints on everything" and "Public functions need doc comments".
func isTerseRule(s prose.Sentence) bool {
	const other = prose.Person | prose.Order | prose.Request | prose.Errand | prose.Trouble | prose.Pronoun |
		prose.Pointer | prose.Verdict | prose.Done | prose.Postponing | prose.Looks
	if len(s.Words) > longestConvention || s.Has(other) || s.LacksSubject() || prose.IsPast(s) ||
		s.Says("is", "are", "pass", "passing", "green", "too", "fixing", "updating") {
		return false
	}
	if contrast := s.Find(prose.Contrast); contrast > 0 && s.Words[contrast].Opens {
		return s.Words[contrast-1].Substantial() && s.Words[contrast-1].Cues&prose.Filler == 0 && s.Words[len(s.Words)-1].Substantial()
	}
	universal := s.Says("everything", "everywhere", "only", "every", "each") || s.Starts(prose.General)
	demands := s.Says("need", "needs", "require", "requires", "use", "uses", "get", "gets")
	switch {
	case len(s.Terms()) < prose.FewestTerms:
		return false
	case universal:
		return demands || s.Has(prose.Practice)
	}
	return demands && s.Has(prose.Practice) && !s.Has(prose.Setup) && isGeneric(s)
}

// isGeneric reports whether the sentence is short, and names kinds of things where a task would name "the" thing.
func isGeneric(s prose.Sentence) bool {
	plural := slices.ContainsFunc(s.Words, func(w prose.Word) bool { return w.Substantial() && strings.HasSuffix(w.Text, "s") })
	return len(s.Words) <= longestMaxim && (plural || s.Has(prose.Shared) || s.Says("use")) && !s.Starts(prose.Order) &&
		!s.Says("the", "a", "an", "my", "me", "whatever") && s.Names() <= 1 &&
		!s.Has(prose.Pronoun|prose.Pointer|prose.Trouble|prose.Looks|prose.Hedge|prose.Chore) &&
		!slices.ContainsFunc(s.Words, func(w prose.Word) bool { return w.Kind == prose.Number })
}

// isRemark knows "Only the lint job is red", which starts like "Only use tabs".
func isRemark(s prose.Sentence) bool {
	return s.Says("only") && (s.Says("is", "are") || prose.IsPast(s)) && !s.Says("use", "if", "when", "allowed")
}

// endsHabit knows "can you stop reformatting my files", as opposed to "can you stop the server".
func endsHabit(s prose.Sentence) bool {
	at := slices.IndexFunc(s.Words, func(w prose.Word) bool { return w.Text == "stop" })
	return at >= 0 && at+1 < len(s.Words) && (s.Words[at].Opens || s.Starts(prose.Request)) &&
		strings.HasSuffix(s.Words[at+1].Text, "ing") && !slices.Contains([]string{"running", "everything", "working"}, s.Words[at+1].Text)
}

// isRoutine knows "Before you commit, run the linter".
func isRoutine(s prose.Sentence) bool {
	return s.Has(prose.Order|prose.Chore) && !s.Asks() && slices.ContainsFunc(s.Clauses(), func(clause []prose.Word) bool {
		at := slices.IndexFunc(clause, func(w prose.Word) bool { return w.Text == "before" || w.Text == "after" })
		return at >= 0 && (clause[at].Cues&prose.General != 0 || at+1 < len(clause) && slices.Contains([]string{"every", "each", "any"}, clause[at+1].Text))
	})
}

// isAfterthought knows "we should also sort the list", which adds to the task at hand.
func isAfterthought(s prose.Sentence) bool {
	at := s.Find(prose.Norm)
	return at >= 0 && at+1 < len(s.Words) && s.Words[at+1].Text == "also" && !s.Has(prose.Practice)
}

// isErrand knows "Write the release notes but don't publish them", whose ban ends with the task.
func isErrand(s prose.Sentence) bool {
	return s.Starts(prose.Order) && !s.Starts(prose.Norm|prose.Intent) &&
		!s.Has(prose.Standing|prose.Preference) && !s.Says("whenever", "when", "always", "never")
}

// isSighting knows "There are two warnings that should be fixed", which tells of today.
func isSighting(s prose.Sentence) bool {
	words := s.Trimmed().Words
	return len(words) > 1 && (words[0].Text == "there's" || words[0].Text == "there" && (words[1].Text == "is" || words[1].Text == "are")) &&
		!s.Has(prose.Standing|prose.Ban|prose.Preference)
}

// isSlight knows "We should be careful with the wording", which says too little to follow.
func isSlight(s prose.Sentence) bool {
	return s.Has(prose.Norm) && !s.Says("must") && s.Says("the") && len(s.Terms()) <= prose.FewestTerms && s.Names() == 0
}

// isForInstructions knows "add to AGENTS.md that…", as opposed to a sentence about that file.
func isForInstructions(s prose.Sentence) bool {
	at := slices.IndexFunc(s.Words, func(w prose.Word) bool {
		return host.IsInstructions(strings.TrimPrefix(w.Text, "@"))
	})
	return at > 0 && slices.ContainsFunc(s.Words[max(0, at-2):at], func(w prose.Word) bool {
		return slices.Contains([]string{"to", "in", "into", "update"}, w.Text)
	})
}

// afterErrand returns the second half of "update the docs, but make sure that examples always compile".
func afterErrand(s prose.Sentence) (prose.Sentence, bool) {
	at := slices.IndexFunc(s.Words, func(w prose.Word) bool { return w.Text == "but" && w.Cues&prose.Norm != 0 })
	if at <= 0 || !s.Starts(prose.Order) {
		return s, false
	}
	rule := s.From(at + 1)
	return rule, prose.IsWhole(rule) && !rule.Dangles() && ruleWeight(rule) >= rulePolicy.floor
}

// withoutAside returns "never wrap lines" for "never wrap lines because this breaks
// the preview", of which only the reason or a remark in brackets points elsewhere.
func withoutAside(s prose.Sentence) (prose.Sentence, bool) {
	for i, w := range slices.Backward(s.Words) {
		if i == 0 || w.Cues&prose.Reason == 0 && s.Text[w.At-1] != '(' {
			continue
		}
		if rule := s.Before(i); prose.IsWhole(rule) && !rule.Dangles() {
			return rule, true
		}
	}
	return s, false
}

// refusalIn knows "no lodash. write it yourself", typed when refusing a call: neither half is a rule alone.
func refusalIn(row *memory.Row) (prose.Sentence, bool) {
	if row.Via != memory.ViaRejection || len(row.Text) > plainLength {
		return prose.Sentence{}, false
	}
	s := prose.Parse(text.Line(row.Text))
	return s, prose.DeniesThing(s.Words) && s.Words[1].Substantial() && s.Words[1].Cues == 0 && (len(s.Words) == 2 || s.Words[2].Opens) &&
		!s.Has(prose.Momentary) && !s.Asks() && !s.Dangles()
}
