package prose

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// Disapproves reports whether the sentence turns a thing down without a "not".
func (s Sentence) Disapproves() bool {
	return s.Says("avoid", "ban", "banned", "forbidden", "prohibited", "deprecated", "obsolete", "legacy", "stop", "replace", "replaced",
		"bad", "wrong", "don'ts", "mistakes", "anti-patterns", "over")
}

// Limits returns, as one key, the small words that make the sentence a permission, a choice or a special case.
func (s Sentence) Limits() (limits string) {
	for _, word := range []string{"can", "could", "might", "or", "if", "when", "some"} {
		if s.Says(word) {
			limits += word
		}
	}
	return limits
}

// Qualifies reports whether a heading denies what follows, or limits it to a place or a case.
func Qualifies(heading string) bool {
	s := Parse(strings.Trim(heading, " -*_:"))
	return s.Has(Negation|Contrast|Condition) || s.Disapproves() || s.Says("only", "when") ||
		text.HasAnyPrefix(strings.ToLower(s.Text), "in ", "for ", "on ", "inside ") ||
		strings.Contains(heading, "/")
}

// SpeaksOfAbsence reports whether the words before a file's name, which are in lower case, make it
// natural for the file not to be there. The nearest that tells either way decides.
func SpeaksOfAbsence(before []string) bool {
	const reach = 3
	for _, word := range slices.Backward(before[max(0, len(before)-reach):]) {
		switch word {
		case "create", "creates", "creating", "add", "new", "write", "writes", "generate", "generates", "commit",
			"remove", "removed", "delete", "deleted", "drop", "dropped", "e.g.", "like":
			return true
		case "run", "see", "read", "use", "edit", "update":
			return false
		}
	}
	return false
}
