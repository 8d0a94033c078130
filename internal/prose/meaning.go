package prose

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// ReplyOpening is how many sentences of a reply say what it makes of the message before.
const ReplyOpening = 2

// Meaning is what statements are compared by.
type Meaning struct {
	Stance
	Terms  Terms
	Naming Naming
	// Diagnoses marks one that names the cause of a fault.
	Diagnoses bool
	// TestsFail marks one about failing tests.
	TestsFail bool
	// Passing marks a question, a guess or a word for the moment, which overrules nothing.
	Passing bool
}

// Meaning works out the sentence's meaning.
func (s Sentence) Meaning() Meaning {
	m := Meaning{Stance: s.Stance(), Terms: s.Terms(), Naming: s.Naming(), Diagnoses: s.Has(Cause), TestsFail: saysTestsFail(s.Text)}
	m.Passing = (s.Has(Hedge|Momentary) || s.Asks()) && !s.IsStandingOrder()
	return m
}

// IsGuess reports whether the sentence wonders or supposes, and does not state or request.
func (s Sentence) IsGuess() bool {
	return s.Asks() && !s.Starts(Request) && (!strings.Contains(s.Text, "→") || strings.HasSuffix(s.Text, "?")) ||
		s.Says("maybe", "perhaps", "probably", "likely", "possibly", "wonder", "wondering", "suspect", "guess", "guessing", "might", "thought") ||
		s.SaysFirst("we") && s.Says("could") || strings.HasSuffix(s.Text, "You decide")
}

// GivesRemedy reports whether the sentence says how a fault that was just named is got round.
func (s Sentence) GivesRemedy() bool {
	return !s.IsGuess() && !s.Has(Narration) && (s.Says("workaround", "fixes", "solves", "avoids") || strings.HasPrefix(s.Text, "The fix is"))
}

// Restates reports whether one statement only repeats the other, with at most a few words more.
func (m *Meaning) Restates(other *Meaning) bool {
	const restatement = 0.6
	return m.Terms.Likeness(other.Terms) >= restatement && (m.Terms.Within(other.Terms) || other.Terms.Within(m.Terms)) &&
		!m.Differs(other.Stance)
}

// MayBeNews reports whether the sentence tells of a change or gives a number.
func (s Sentence) MayBeNews() bool {
	return s.Has(Change|Contrast) || slices.ContainsFunc(s.Words, func(w Word) bool { return w.Kind == Number })
}

// SaysThisPackage reports whether the sentence limits itself to the part of a repository where it is said.
func (s Sentence) SaysThisPackage() bool {
	for i := 2; i < len(s.Words); i++ {
		if before := s.Words[i-2].Text; s.Words[i-1].Text == "this" && (before == "in" || before == "for" || before == "within" || before == "inside") {
			switch s.Words[i].Text {
			case "package", "folder", "directory", "dir", "module", "crate", "service", "app", "subproject", "workspace":
				return true
			}
		}
	}
	return false
}

// DiffersByOne reports whether each set has one term that the other lacks, as "never
// log passwords" and "never log tokens" do.
func (t Terms) DiffersByOne(u Terms) bool { return len(t) == len(u) && t.Shared(u) == len(t)-1 }

// saysTestsFail reports whether a sentence is about failing tests, and not about some other failure.
func saysTestsFail(sentence string) bool {
	lower := strings.ToLower(sentence)
	return text.ContainsAny(lower, "test", "spec", "suite") && text.ContainsAny(lower, "fail", "broken", "red ")
}
