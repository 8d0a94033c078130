package prose

import (
	"slices"
	"strings"
)

// Stance is what a statement is for and against. It is how two statements that
// cannot both hold are told from two that are merely alike.
type Stance struct {
	// For holds the terms that are affirmed, Against those denied or passed over.
	For, Against Terms
	// Values are the numbers and versions stated, and Frame is what they are said of.
	Values, Frame Terms
	// Numbers also has those in the reason given.
	Numbers Terms
	// Subject and Object are the two sides of a plain statement such as "the API
	// uses Postgres". Purpose is a tail such as "for caching".
	Subject, Object, Purpose Terms
	// Changed marks a statement that says that it is news.
	Changed bool
	// Dropped marks one that says that a thing is gone: "we removed Redis".
	Dropped bool
}

// longestDenial is the most terms that a denial may have and still be matched:
// a longer one is a description, which nothing repeats word for word.
const longestDenial = 4

// Stance works out the sentence's stance.
func (s Sentence) Stance() Stance {
	words := s.gist()
	removal := s.Find(Removal)
	st := Stance{
		Changed: slices.ContainsFunc(words, func(w Word) bool { return w.Cues&(Change|Contrast) != 0 }),
		Dropped: removal > 0 && (s.Words[removal-1].Text == "we" || s.Words[removal-1].Text == "we've") && !s.Has(Change),
	}
	var denied, values []Word
	affirmed, frame := make([]Word, 0, 40), make([]Word, 0, 40) // on the stack, unless there are more
	denying := false
	for i := 0; i < len(words); i++ {
		w := words[i]
		if w.Opens || endsDenial(w.Text) || w.Text == "to" && s.Has(Change) {
			denying = false
		}
		switch {
		case w.Cues&(Negation|Contrast) != 0 && w.Cues&Filler == 0, w.Cues&Removal != 0 && st.Dropped,
			w.Text == "from" && w.Cues&Standing == 0 && s.Has(Change) && s.hasAfter(i, "to"):
			denying = true
			i += max(1, w.Span) - 1
		case w.Cues&(Choice|Intent) != 0 && w.Span > 1 && words[min(i+1, len(words)-1)].Cues&(Negation|Contrast) == 0:
			i++ // past the verb of "we decided"
		case w.Cues&(Change|Copula|Standing|Choice|Directive) != 0 && w.Span == 1, isSetting(w.Text):
		case denying:
			denied = append(denied, w)
		case w.Kind == Number:
			affirmed, values = append(affirmed, w), append(values, w)
		default:
			affirmed, frame = append(affirmed, w), append(frame, w)
		}
	}
	st.For, st.Values, st.Frame = TermsOf(affirmed), TermsOf(values), TermsOf(frame)
	for _, w := range s.Words {
		if w.Kind == Number {
			st.Numbers = st.Numbers.With(Terms{w.Term()})
		}
	}
	st.Against = TermsOf(denied).Without(st.For)

	if verb := slices.IndexFunc(words, func(w Word) bool { return w.Cues&Copula != 0 }); verb >= 0 {
		object := words[verb+1:]
		if tail := slices.IndexFunc(object, func(w Word) bool { return w.Text == "for" || w.Text == "as" }); tail >= 0 {
			object, st.Purpose = object[:tail], TermsOf(object[tail:])
		}
		st.Subject, st.Object = TermsOf(words[:verb]).Both(st.For), TermsOf(object).Both(st.For)
	}
	return st
}

// gist returns the words before any reason, or any remark on a value that has been stated.
func (s Sentence) gist() []Word {
	if arrow := strings.Index(s.Text, "? → "); arrow >= 0 {
		// Of a question and its answer, only the answer is affirmed.
		return slices.DeleteFunc(slices.Clone(s.Words), func(w Word) bool { return w.At < arrow })
	}
	valued := false
	for i, w := range s.Words {
		reason := i > 0 && w.Cues&Reason != 0 && (w.Text != "to" || !takesInfinitive(s.Words[i-1].Text))
		if reason && w.Text == "to" {
			// In "use pnpm to install, never npm", the denial is no part of the reason.
			if denial := slices.IndexFunc(s.Words[i:], opensDenial); denial > 0 {
				return slices.Concat(s.Words[:i], Sentence{Words: s.Words[i+denial:]}.gist())
			}
		}
		if reason || valued && w.Opens && w.Cues&(Negation|Contrast) == 0 {
			return s.Words[:i]
		}
		valued = valued || w.Kind == Number && i > 0
	}
	return s.Words
}

func opensDenial(w Word) bool { return w.Opens && w.Cues&(Negation|Contrast) != 0 }

// takesInfinitive reports whether a "to keep" after the word is what was chosen, and not why.
func takesInfinitive(word string) bool {
	switch word {
	case "chose", "choose", "decided", "agreed", "opted", "want", "need", "have", "like", "going", "prefer":
		return true
	}
	return false
}

// isSetting reports whether the word is a verb that gives a thing its value.
func isSetting(word string) bool {
	switch word {
	case "set", "move", "put", "go", "change", "switch", "bump", "running", "listen":
		return true
	}
	return false
}

func endsDenial(word string) bool {
	return word == "but" || word == "for" || word == "in" || word == "when"
}

func (s Sentence) hasAfter(i int, word string) bool {
	return slices.ContainsFunc(s.Words[i:], func(w Word) bool { return w.Text == word })
}

// Overrules reports whether a statement, made after the earlier one, leaves it untrue.
func (st *Stance) Overrules(earlier *Stance) bool {
	return st.denies(earlier) || earlier.isLiftedBy(st) || st.revalues(earlier) || st.reassigns(earlier) || st.retools(earlier)
}

// retools: "from now on use spaces for indentation", after "use tabs for indentation".
func (st *Stance) retools(earlier *Stance) bool {
	return st.Changed && len(st.Subject)+len(earlier.Subject) == 0 && len(st.Purpose) > 0 && slices.Equal(st.Purpose, earlier.Purpose) &&
		len(st.Object) == 1 && len(earlier.Object) == 1 && st.Object[0] != earlier.Object[0]
}

// denies: "use B instead of A" or "never A", after "use A". What else the earlier
// statement says must mostly be said again, unless the later one names no scope at all.
func (st *Stance) denies(earlier *Stance) bool {
	if len(st.Against) == 0 || len(st.Against) > longestDenial || !st.Against.Within(earlier.For) {
		return false
	}
	if st.Dropped {
		return len(st.For) == 0 && st.Against.Shared(earlier.Object) > 0
	}
	rest := earlier.For.Without(st.Against)
	if len(rest) == 0 {
		return len(st.For) <= 2 && len(st.Purpose) == 0
	}
	if len(st.Subject) > 0 && len(earlier.Subject) > 0 && st.Subject.Shared(earlier.Subject) == 0 {
		return false
	}
	// The more words it takes to name what is denied, the fewer others need agree.
	shared := rest.Shared(st.For)
	mostly := st.Changed && shared > 0 && shared+len(st.Against) >= 3 && 3*shared >= len(rest)
	return rest.Within(st.For) || mostly || len(st.For) == 1 && st.Changed && len(st.Subject) == 0 && len(rest) <= longestDenial
}

// isLiftedBy: "never A", then "always A".
func (st *Stance) isLiftedBy(later *Stance) bool {
	return len(st.Against) > 0 && st.Against.Within(later.For) && later.For.Without(st.Against).Within(st.For)
}

// revalues: "the port is 4000", after "the server's port is 3000".
func (st *Stance) revalues(earlier *Stance) bool {
	if len(st.Values) != 1 || len(earlier.Values) != 1 || st.Values[0] == earlier.Values[0] {
		return false
	}
	short, long := st.Frame, earlier.Frame
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) == 0 || !short.Within(long) {
		return false
	}
	// A narrower statement ("the admin port") stands beside a wider one, unless it is given as news.
	return len(short) == len(long) || len(long)-len(short) <= longestDenial && (st.Changed || len(st.Frame) < len(earlier.Frame))
}

// reassigns: "the API now uses MySQL", after "the API uses Postgres".
func (st *Stance) reassigns(earlier *Stance) bool {
	return st.Changed && len(st.Subject) > 0 && slices.Equal(st.Subject, earlier.Subject) && slices.Equal(st.Purpose, earlier.Purpose) &&
		len(st.Object) == 1 && len(earlier.Object) == 1 && st.Object[0] != earlier.Object[0] && len(st.Values) == len(earlier.Values)
}

// Differs reports whether two statements, however alike, are not the same one:
// their numbers differ, or one denies what the other does not.
func (st Stance) Differs(other Stance) bool {
	return len(st.Values) > 0 && len(other.Values) > 0 && !slices.Equal(st.Values, other.Values) ||
		!st.Numbers.Within(other.Numbers) && !other.Numbers.Within(st.Numbers) ||
		st.Against.Shared(other.For) > 0 && other.Against.Shared(st.Against) == 0 ||
		other.Against.Shared(st.For) > 0 && other.Against.Shared(st.Against) == 0
}
