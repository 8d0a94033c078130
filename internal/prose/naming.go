package prose

import (
	"slices"
	"strings"
)

// Naming is a convention for the names of one kind of thing. People change these more
// than any other rule, and in words too varied for a [Stance] to match.
type Naming struct {
	// Of is the kind of thing, such as "branch". It is zero if the sentence gives no convention.
	Of Term
	// Part is "prefix", "suffix" or "case", and Value what it must be.
	Part, Value string
}

// Changes reports whether the two cannot both hold.
func (n Naming) Changes(earlier Naming) bool {
	return n.Of != 0 && n.Of == earlier.Of && n.Part == earlier.Part && n.Value != earlier.Value
}

// namePart returns the part of a name that a word speaks of, or "".
func namePart(word string) string {
	switch word {
	case "prefix", "prefixes", "prefixed", "prefixing", "start", "starts", "starting", "begin", "begins", "beginning":
		return "prefix"
	case "suffix", "suffixes", "suffixed", "end", "ends", "ending", "append":
		return "suffix"
	case "camelcase", "pascalcase", "snake_case", "kebab-case", "uppercase", "lowercase":
		return "case"
	}
	return ""
}

// Naming returns the convention that the sentence gives.
func (s Sentence) Naming() (n Naming) {
	verb, denied := -1, false
	for i, w := range s.Words {
		denied = denied && !w.Opens || w.Cues&(Negation|Contrast) != 0 || w.Text == "from" && w.Cues&Standing == 0
		switch part := namePart(w.Text); {
		case denied:
		case part == "case" && n.Value == "":
			n.Part, n.Value = part, w.Text
		case part != "" && part != "case" && (n.Value == "" || n.Part == "" || strings.HasSuffix(w.Text, "fix") && !w.Opens && n.Part != "case"):
			n.Part, verb = part, i // in "start ending names with", the last one counts
		case n.Value == "" && w.At > 0 && (w.Quoted || strings.ContainsAny(s.Text[w.At-1:w.At+1], "'`")) && part == "" && s.isAffix(w):
			n.Value = w.Text
		}
	}
	if n.Part == "" || n.Value == "" {
		return Naming{}
	}
	if n.Of = s.named(verb); n.Of == 0 {
		return Naming{}
	}
	n.Value = strings.Clone(n.Value) // it may outlive the sentence
	return n
}

// isAffix reports whether a quoted word is all that is quoted, and could be a part of a name.
func (s Sentence) isAffix(w Word) bool {
	rest := s.Text[w.At+1:]
	end := strings.IndexAny(rest, "'`\"")
	return end >= 0 && !strings.Contains(rest[:end], " ") &&
		(strings.ContainsAny(s.Text[w.At:w.At+1+end], "_-/") || s.Says("name", "names", "naming", "prefix", "suffix"))
}

// named returns the kind of thing whose names the sentence speaks of: the "branch" of
// "branch names", "naming branches", "names of branches" or "prefix branches with".
func (s Sentence) named(verb int) Term {
	isNoun := func(w Word) bool {
		return w.Kind == Plain && w.Substantial() && namePart(w.Text) == "" && !strings.HasPrefix(w.Text, "nam")
	}
	headAfter := func(at int) (head Term) {
		for _, w := range s.Words[at+1:] {
			switch {
			case isNoun(w) && (head == 0 || !w.Opens):
				head = w.Term()
			case head != 0 || w.Text == "with" || w.Kind != Plain || w.Cues&Pronoun != 0:
				return head
			}
		}
		return head
	}
	for i, w := range s.Words {
		if (w.Text == "name" || w.Text == "names" || w.Text == "naming") && i > 0 && !w.Opens && isNoun(s.Words[i-1]) {
			return s.Words[i-1].Term()
		}
	}
	for i, w := range s.Words {
		leads := i > 0 && strings.HasPrefix(s.Words[i-1].Text, "name") && (w.Text == "of" || w.Text == "for")
		if head := headAfter(i); head != 0 && (leads || w.Text == "naming" || w.Text == "name" && w.Opens) {
			return head
		}
	}
	if verb >= 0 && headAfter(verb) != 0 && !strings.HasSuffix(s.Words[verb].Text, "fix") {
		return headAfter(verb)
	}
	if at := slices.IndexFunc(s.Words, func(w Word) bool { return w.Text == "for" || w.Text == "all" }); at >= 0 {
		return headAfter(at)
	}
	return headAfter(max(0, verb))
}
