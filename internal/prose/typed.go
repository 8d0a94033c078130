package prose

import (
	"slices"
	"strings"
)

// PastedLength is the length of prose past which a message was more likely pasted than typed.
const PastedLength = 1200

// Typed returns the sentences of a message that its user typed, without what they pasted in.
func Typed(message string) []Passage {
	all := slices.DeleteFunc(Passages(message), func(p Passage) bool {
		return p.Paragraph.AfterOutput && !p.Has(Person|Standing|Norm|Ban)
	})
	all = withoutInlinePaste(all)
	switch {
	case len(all) == 0 || Mentions(all, Template) && len(message) > PastedLength/2:
		return nil
	case isReview(all):
		// What introduces a pasted review is still the user's.
		if all[0].Has(Person) && !all[0].Has(Review) {
			return all[:1]
		}
		return nil
	case isPasted(all):
		// A person types before and after what they paste.
		first, last := all[0].Paragraph, all[len(all)-1].Paragraph
		return slices.DeleteFunc(all, func(p Passage) bool {
			return p.Paragraph != first && p.Paragraph != last || p.Paragraph.Item || p.Paragraph.Under != "" && !p.Has(Person)
		})
	}
	return all
}

// withoutInlinePaste cuts what follows "I get this warning: …" on the same line.
func withoutInlinePaste(message []Passage) []Passage {
	var pasted *Paragraph
	return slices.DeleteFunc(message, func(p Passage) bool {
		if p.Paragraph == pasted {
			return !p.Has(Person | Request)
		}
		if lead, _, found := strings.Cut(p.Text, ": "); found && p.Has(Person) &&
			Parse(lead).Says("warning", "warnings", "error", "errors", "log", "logs", "output") {
			pasted = p.Paragraph
		}
		return false
	})
}

// isPasted reports whether a message is too long to have been typed. A list of
// conventions is the user's however long it is.
func isPasted(message []Passage) bool {
	length, orders := 0, 0
	for _, p := range message {
		length += len(p.Text)
		if p.Has(Standing | Ban | Directive | Preference) {
			orders++
		}
	}
	return length > PastedLength && 2*orders < len(message)
}

// isReview reports whether a message reads like a reviewer's finding: it has a
// bot's phrases, or describes code at length and speaks of no one.
func isReview(message []Passage) bool {
	const long = 180
	length, names, personal := 0, 0, false
	for _, p := range message {
		if p.Has(Review) && len(message) > 1 {
			return true
		}
		length += len(p.Text)
		names += p.Names()
		personal = personal || p.Has(Person|Standing|Preference)
	}
	return length > long && names > 0 && !personal && opensDescription(message[0].Words)
}

func opensDescription(words []Word) bool {
	return len(words) > 0 && strings.Contains(" the this when after if in ", " "+words[0].Text+" ")
}
