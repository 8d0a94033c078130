package prose

import (
	"path"
	"strings"
)

// NameTerm returns the term for an identifier or a file, however it is
// qualified: a file is known by its base name, and a call by what is called.
func NameTerm(name string) Term {
	name, _, _ = strings.Cut(strings.ToLower(name), "(")
	if path.Ext(name) != "" {
		name, _, _ = strings.Cut(path.Base(name), ":")
	}
	return hash(name)
}

// NameTerms returns the [NameTerm] of each name in the sentence.
func (s Sentence) NameTerms() Terms {
	var terms Terms
	for _, w := range s.Words {
		if w.Kind == Name {
			terms = append(terms, NameTerm(w.Text))
		}
	}
	return terms.sorted()
}

// Removed returns the names that the sentence says were removed or renamed, as
// in "Removed the old `parse` function" and "`parse` was renamed". Removing a
// name from somewhere leaves the thing itself, and does not count.
func (s Sentence) Removed() Terms {
	// reach is how many words may stand between the verb and the name.
	const reach = 3
	verb := s.Find(Removal)
	if verb < 0 || s.Has(Hedge) || s.Asks() || verb > 0 && s.Before(verb).Has(Negation|Norm) {
		return nil
	}
	if verb > 0 && isPassive(s.Words[verb-1].Text) {
		return TermsOfNames(s.Words[max(0, verb-reach):verb])
	}
	var names Terms
	last := verb + s.Words[verb].Span - 1
	for i := last + 1; i < len(s.Words); i++ {
		switch w := s.Words[i]; {
		case w.Kind == Name && i-last <= reach:
			names, last = append(names, NameTerm(w.Text)), i+1-reach
		case w.Text == "and" && len(names) > 0:
			last = i + 1 - reach
		case isPartial(w.Text) && (len(names) == 0 || i-last <= reach):
			return nil
		case w.Cues&Stop != 0 && w.Text != "the":
			return names.sorted()
		}
	}
	return names.sorted()
}

// TermsOfNames returns the [NameTerm] of each name among the words.
func TermsOfNames(words []Word) Terms { return Sentence{Words: words}.NameTerms() }

func isPassive(word string) bool { return word == "was" || word == "were" || word == "been" }

// isPartial reports whether the word shows that only a use of a name was removed.
func isPartial(word string) bool {
	switch word {
	case "from", "call", "calls", "import", "imports", "check", "duplicate", "redundant", "reference", "references":
		return true
	}
	return false
}

// IsTest reports whether a name, in lower case, is that of a test or a file of tests.
func IsTest(name string) bool {
	return strings.HasPrefix(name[strings.LastIndexByte(name, '/')+1:], "test") ||
		strings.Contains(name, "_test") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.")
}
