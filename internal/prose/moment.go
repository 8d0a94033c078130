package prose

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// IsOfTheMoment reports whether a sentence is tied by its grammar to when it was said: by its
// tense, by its speaker, or by a number that counted something then. It is mostly about work
// that was under way, and no longer true.
func (s Sentence) IsOfTheMoment(voice Voice) bool {
	if len(s.Words) == 0 {
		return false
	}
	for i, w := range s.Words {
		counts := i+1 < len(s.Words) && s.Words[i+1].Kind == Number && (isNumbered(w.Text) || slices.Contains([]string{"phase", "issue", "fix", "bug", "pr", "batch", "line", "lines"}, w.Text))
		_, line, placed := strings.Cut(w.Text, ":")
		if counts || w.Kind == Name && placed && line != "" && isDigits(line[:1]) {
			return true
		}
	}
	if s.Says("still", "recently", "currently", "previously", "yesterday", "today") || s.Says("now") && !s.Has(Standing) && voice != User {
		return true
	}
	if voice == User {
		return s.Says("just", "was", "were", "did", "latest", "there's", "theres") && !s.Has(Negation|Norm) ||
			s.SaysFirst("now") && !s.Has(Standing) && s.From(1).Instructs()
	}
	tidied := Parse(Tidy(s.Text))
	return s.Says("i", "i'm", "i'll", "i've", "my", "me") && !s.Has(Choice) || tidied.Says("was", "were", "had", "will", "failing") ||
		s.Before(min(3, len(s.Words)-1)).Says("fix", "change", "confirmed", "issues") || s.Starts(Done|Removal) || s.SaysFirst("add", "update", "modify", "convert")
}

// NamesOneCase reports whether a sentence is about a thing that only its conversation knows:
// a numbered ticket, finding, release or run, a file in someone's home folder or attached from deep
// in the tree, or "these issues".
func (s Sentence) NamesOneCase() bool {
	for i, w := range s.Words {
		if (w.Text == "this" || w.Text == "these" || w.Text == "those") && w.Cues&Local == 0 && i+1 < len(s.Words) &&
			s.Words[i+1].Substantial() && s.Words[i+1].Kind == Plain && (w.Text != "this" || !strings.HasSuffix(s.Words[i+1].Text, "s")) {
			return true
		}
	}
	if numberedItem().MatchString(s.Text) || s.Says("tag", "release") && release().MatchString(s.Text) {
		return true
	}
	for field := range strings.FieldsSeq(s.Text) {
		field = strings.Trim(field, "().,;:")
		_, number, marked := strings.Cut(field, "#")
		if text.HasAnyPrefix(strings.TrimLeft(field, "`'\"@"), "/Users/", "/home/") || text.HasAnyPrefix(field, "@", "$") && strings.Count(field, "/") > 3 {
			return true
		}
		if marked && len(number) < 6 && isDigits(number) || strings.Contains(field, "://") && slices.ContainsFunc(strings.Split(field, "/"), isDigits) {
			return true
		}
	}
	return false
}

// EndsPointing reports whether a sentence's first clause ends as "no tests for this" does, and so speaks of the work at hand.
func (s Sentence) EndsPointing() bool {
	clauses := s.Clauses()
	return len(clauses) > 0 && len(clauses[0]) > 0 && clauses[0][len(clauses[0])-1].Text == "this"
}

var numberedItem, release = text.Pattern(`^[A-Z]+-?\d+(/[A-Z]+-?\d+)?:`), text.Pattern(`\bv?\d+\.\d+\.\d+\b`)

// LimitsTask knows "don't change any code" and "do not tag, publish, deploy or merge". No
// project could keep such a ban for good, so it marks the bounds of one task.
func (s Sentence) LimitsTask() bool {
	if s.Has(Standing) || s.Says("without", "directly", "manually", "unless", "until", "before", "when", "if") {
		return false
	}
	ban := slices.IndexFunc(s.Words, func(w Word) bool { return w.Cues&Negation != 0 || w.Text == "nothing" })
	if ban < 0 {
		return false
	}
	if ban <= 1 && strings.Count(s.Text, ", ") >= 3 && s.Says("change", "modify", "edit", "publish", "merge", "push") {
		return true
	}
	part := s.From(max(0, ban-1))
	if end := slices.IndexFunc(part.Words[min(2, len(part.Words)):], func(w Word) bool { return w.Opens || w.Text == "or" || isConjunction(w.Text) }); end >= 0 {
		part = part.Before(end + 2)
	}
	return part.Says("change", "changes", "modify", "edit", "edits", "touch", "implement") && part.Terms().Within(allWork())
}

// HoldsWorkBack knows "don't push" and "don't open a PR", which are mostly meant for the work at hand.
func (s Sentence) HoldsWorkBack() bool {
	if s.Has(Standing) || !s.Starts(Negation) || s.Says("commits", "branches", "prs", "without", "directly", "unless", "when", "if") {
		return false
	}
	banned := TermsOf(s.Clauses()[0]).Without(opening())
	return len(banned) > 0 && banned.Within(handingIn())
}

var opening = wordList("don't dont not create open new")

var allWork = wordList(`don't dont not no nothing anything any other make change modify edit touch implement
	code file files source application behavior behaviour implementation fix`)

// Prescribes reports whether a user's sentence says how things should be done, or how
// they are done here, and does not only report or ask. Of another language it cannot tell.
func (s Sentence) Prescribes() bool {
	if len(s.Words) == 0 || !isASCII(s.Words[0].Text) || !s.Has(Stop) || s.Has(Norm|Standing|Directive|Contrast|Request) {
		return true
	}
	switch first := s.Words[0]; {
	case first.Text == "i" || first.Text == "i'd" || first.Text == "my":
		return s.Says("want", "prefer", "preference", "like", "rather", "hate", "expect", "told")
	case first.Text == "we" || first.Text == "our":
		return s.Has(Negation) || s.Says("use", "only", "convention", "style", "write")
	case slices.Contains([]string{"can't", "cannot", "instead"}, first.Text) || s.Says("cannot"):
		return false
	case first.Text == "the" || first.Text == "there":
		return s.Says("convention", "rule", "limits")
	}
	return true
}

// Insists reports whether a user's sentence has a word that binds, such as "must", "don't" or
// "prefer". Without one, a rule and an order for the moment look alike.
func (s Sentence) Insists() bool {
	if s.Has(Norm|Standing) || s.Says("prefer", "rather", "whenever", "convention") || s.Has(Contrast) && s.Starts(Directive) {
		return true
	}
	return slices.ContainsFunc(s.Clauses(), func(clause []Word) bool {
		if len(clause) > 1 && slices.Contains([]string{"we", "i", "and", "but"}, clause[0].Text) {
			clause = clause[1:]
		}
		return len(clause) > 1 && (slices.Contains([]string{"don't", "dont", "avoid", "stop"}, clause[0].Text) || clause[0].Text == "do" && clause[1].Text == "not")
	})
}

// IsErrand knows "write the mail but don't send it", whose ban ends with the task.
func (s Sentence) IsErrand() bool {
	but := slices.IndexFunc(s.Words, func(w Word) bool { return w.Text == "but" })
	return but > 0 && isBareVerb(s.Words[0]) && !s.Starts(Directive|Negation) && s.From(but+1).Starts(Negation)
}
