package prose

import (
	"slices"
	"strings"
)

// PastedLength is the length of prose past which a message was more likely pasted than typed.
const PastedLength = 1200

// Typed returns the sentences of a message that its user typed, without what they pasted in.
func Typed(message string) []Passage {
	return slices.DeleteFunc(markPasted(withoutQuoted(Passages(message))), func(p Passage) bool { return p.Pasted })
}

// withoutQuoted cuts a user's message where it begins to quote someone else, as after
// "I got this email:" or "Translate to German:". A quote in a block of its own is gone
// already, and what follows such a block is the user's again.
func withoutQuoted(message []Passage) []Passage {
	for i, p := range message {
		lead, _, inline := strings.Cut(p.Text, ": ")
		if inline && introducesQuote(Parse(lead)) {
			return message[:i]
		}
		if i+1 == len(message) || message[i+1].Paragraph == p.Paragraph || message[i+1].Paragraph.AfterBlock {
			continue
		}
		first := slices.IndexFunc(message, func(q Passage) bool { return q.Paragraph == p.Paragraph })
		leadsIn := first == 0 || strings.HasSuffix(p.Text, ":")
		if leadsIn && slices.ContainsFunc(message[first:i+1], func(q Passage) bool {
			return introducesQuote(q.Sentence) && (strings.HasSuffix(p.Text, ":") || q.Has(Pointer|Elsewhere))
		}) {
			return message[:i+1]
		}
	}
	return message
}

// introducesQuote reports whether the words announce a text that is not the user's own word.
func introducesQuote(s Sentence) bool { return s.Has(Quoting) && !s.Has(Adopting) }

// markPasted marks the passages of a user's message that a program or another person wrote.
func markPasted(message []Passage) []Passage {
	if len(message) == 0 {
		return nil
	}
	length, orders := 0, 0
	for _, p := range message {
		length += len(p.Text)
		if p.Has(Standing | Directive | Negation) {
			orders++
		}
	}
	prepared := length > PastedLength/2 && Mentions(message, Template) || len(message) > 1 && Mentions(message, Review)
	// A list of conventions is the user's however long it is.
	long := length > PastedLength && 2*orders < len(message)
	first, last := message[0].Paragraph, message[len(message)-1].Paragraph
	var output *Paragraph
	for i := range message {
		p := &message[i]
		personal := p.Has(Person | Request)
		switch {
		case prepared: // what introduces it is still the user's
			p.Pasted = i > 0 || !personal || p.Has(Template|Review)
		case p.Paragraph == output:
			p.Pasted = !personal
		case long: // a person types before and after what they paste
			p.Pasted = p.Paragraph != first && p.Paragraph != last || p.Paragraph.Item || p.Paragraph.Under != "" && !personal
		default:
			p.Pasted = p.Paragraph.AfterOutput && !personal && !p.Has(Standing|Negation)
		}
		if lead, _, found := strings.Cut(p.Text, ": "); found && personal &&
			Parse(lead).Says("warning", "warnings", "error", "errors", "log", "logs", "output") {
			output = p.Paragraph
		}
	}
	return message
}
