package prose

import (
	"slices"
	"strings"
)

// PastedLength is the length of prose past which a message was more likely pasted than typed.
const PastedLength = 1200

// Typed returns the sentences of a message that its user typed, without what they pasted in.
func Typed(message string) []Passage {
	return slices.DeleteFunc(usersPassages(message), func(p Passage) bool { return p.Pasted })
}

// usersPassages returns the sentences of a user's message, without what it only quotes.
func usersPassages(message string) []Passage {
	return markPasted(withoutQuoted(Passages(withoutSetOff(message))))
}

// withoutQuoted cuts from a user's message what follows words such as "I got this email:"
// or "Translate to German:", until the user speaks again. A quote in a block of its own
// is gone already, and what follows such a block is the user's.
func withoutQuoted(message []Passage) []Passage {
	own := make([]Passage, 0, len(message))
	quoting, inline, announced := false, false, false
	for i, p := range message {
		if i > 0 && p.Paragraph != message[i-1].Paragraph {
			// A quote that began on its lead's line is short, so less shows that it is over.
			quoting = quoting && !resumes(p.Sentence) && (!inline || !p.Starts(Standing) && !p.SaysFirst("also", "and") && !givesRules(p.Sentence) ||
				p.SaysFirst("always", "never") || p.Paragraph.Item)
			announced = false
		}
		if quoting {
			continue
		}
		if lead, rest, found := strings.Cut(p.Text, ": "); found && introducesQuote(Parse(lead)) {
			_, after, closed := strings.Cut(strings.TrimPrefix(rest, `"`), `"`)
			quoting, inline = !closed || rest[0] != '"', true
			if p.Sentence = Parse(strings.TrimLeft(after, " .,;")); !quoting && len(p.Words) > 0 {
				own = append(own, p)
			}
			continue
		}
		own = append(own, p)
		if i+1 == len(message) {
			break
		}
		colon := strings.HasSuffix(p.Paragraph.Text, ":")
		if next := message[i+1].Paragraph; colon || p.Paragraph == message[0].Paragraph {
			announced = announced && !givesRules(p.Sentence) || (colon || p.Has(Pointer|Elsewhere)) && introducesQuote(p.Sentence)
			quoting, inline = announced && next != p.Paragraph && !next.AfterBlock, false
		}
	}
	return own
}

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
