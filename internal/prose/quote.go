package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/text"
)

const (
	// FewestTerms is the least that a sentence must say to be worth quoting.
	FewestTerms = 2
	// LongestQuote is the most characters in a quote.
	LongestQuote = 280
	// antecedentWords is how many words of substance must come before a pronoun for
	// it to be taken as pointing at one of them.
	antecedentWords = 2
)

// Quotation is a sentence as it would be quoted, with what is costly to work out of it.
type Quotation struct {
	Sentence
	// Whole says that it can be read alone.
	Whole bool
	// About holds its terms, with the parts of its names.
	About                Terms
	Means                *Meaning
	OfTheMoment, OneCase bool
}

// NewQuotation returns the quotation of a sentence as it stands.
func NewQuotation(s Sentence, voice Voice) *Quotation {
	return newQuotation(s, true, s.TermsWithParts(), voice)
}

func newQuotation(s Sentence, whole bool, about Terms, voice Voice) *Quotation {
	return &Quotation{s, whole, about, new(s.Meaning()), s.IsOfTheMoment(voice), s.NamesOneCase()}
}

// Quotation returns the [Passage.Quote] of a scored message's i-th passage, and after a
// pitfall its remedy. The message's readers share it, and must not change it.
func (m *Message) Quotation(i int) *Quotation {
	if known := m.quotations[i].Load(); known != nil {
		return known
	}
	p := &m.Passages[i]
	s, whole := p.Quote()
	if i+1 < len(m.Passages) && p.Class(m.Voice) == Pitfall {
		if next := &m.Passages[i+1]; next.Paragraph == p.Paragraph && next.GivesRemedy() {
			if both := Parse(s.Text + " " + next.Text); IsWhole(both) {
				s = both
			}
		}
	}
	about := m.About(i)
	if s.Text != p.Text {
		about = s.TermsWithParts()
	}
	q := newQuotation(s, whole, about, m.Voice)
	m.quotations[i].Store(q)
	return q
}

// Quote returns the passage in a form that can be read alone: joined to the sentence
// before if it points at that, or cut down to the order that it holds if the rest is
// too long or points elsewhere. It reports false if there is no such form.
func (p Passage) Quote() (Sentence, bool) {
	s := p.Trimmed()
	if n := len(s.Words); n > 0 && strings.HasSuffix(s.Text, ":") && s.Words[n-1].Substantial() {
		s = Parse(strings.TrimSuffix(s.Text, ":")) // it introduces an example
	}
	if IsWhole(s) && !s.Dangles() {
		return s, true
	}
	if order := s.From(s.orderClause()); order.Text != s.Text && IsWhole(order) && !order.Dangles() {
		return order, true
	}
	if before := p.Previous.Trimmed(); s.Dangles() && !s.Has(Elsewhere) &&
		len(before.Terms()) >= FewestTerms && !before.Dangles() && !before.Asks() && !before.Starts(Narration) &&
		!before.IsStandingOrder() { // an order is quoted by itself
		if joined := Parse(before.Text + " " + strings.TrimSuffix(p.Text, ":")); IsWhole(joined) {
			return joined, true
		}
	}
	for i := len(s.Words) - 1; i > 0 && s.IsStandingOrder(); i-- {
		if w := s.Words[i]; (w.Opens || w.Cues&Reason != 0) && !isConjunction(s.Words[i-1].Text) {
			if order := s.Before(i); order.IsStandingOrder() && IsWhole(order) && !order.Dangles() {
				return order, true
			}
		}
	}
	return s, false
}

// IsWhole reports whether the sentence is complete, and neither too slight nor too long for an entry.
// One with a terminal's frame in it was copied off a screen.
func IsWhole(s Sentence) bool {
	fewest := FewestTerms
	if s.Has(Standing | Negation) {
		fewest--
	}
	breaksOff := slices.ContainsFunc([]string{":", "：", "e.g.", "i.e."}, func(end string) bool { return strings.HasSuffix(s.Text, end) })
	return utf8.RuneCountInString(s.Text) <= LongestQuote && !breaksOff &&
		!text.ContainsAny(s.Text, "┃", "│", "[…]", "───") &&
		strings.Count(s.Text, "`")%2 == 0 && strings.Count(s.Text, `"`)%2 == 0 &&
		strings.Count(s.Text, "(") == strings.Count(s.Text, ")") && len(s.Terms()) >= fewest
}

// Dangles reports whether the sentence points at something outside itself, and
// so would make no sense alone.
func (s Sentence) Dangles() bool {
	substance := 0
	for i, w := range s.Words {
		switch {
		case w.Cues&Local != 0:
		case w.Cues&Elsewhere != 0, i+1 < len(s.Words) && isNumbered(w.Text) && isLabel(s.Words[i+1]):
			return true
		case i > 0 && s.Words[i-1].Text == "like" && (w.Text == "that" || w.Text == "this") && !s.IsStandingOrder():
			return true
		case w.Cues&(Pronoun|Pointer) != 0 && substance < antecedentWords:
			return true
		case w.Kind == Name:
			substance += antecedentWords
		case w.Substantial():
			substance++
		}
	}
	return false
}

// isLabel reports whether the word could be the 2 of "option 2" or the B of "case B".
func isLabel(w Word) bool {
	return w.Kind == Number || len(w.Text) == 1 && w.Text >= "b" && w.Text <= "e"
}

// isNumbered reports whether the word, with a label after it, points into the conversation.
func isNumbered(word string) bool {
	switch word {
	case "option", "approach", "step", "scenario", "case", "item", "point", "prompt", "test", "task", "comment", "finding":
		return true
	}
	return false
}

// Gist returns a note's summary, or the first sentence of its body if the summary
// only names a subject or is too long. It returns "" if neither can be read alone.
func Gist(summary, body string) string {
	wordings := []string{summary}
	if opening := Passages(body); len(opening) > 0 {
		wordings = append(wordings, opening[0].Text)
	}
	for _, wording := range wordings {
		if s := Parse(wording); IsWhole(s) && !subjectLine().MatchString(wording) {
			return wording
		}
	}
	return ""
}

// subjectLine matches how a title opens: "How to send prices", "User preferences for commits".
var subjectLine = text.Pattern(`(?i)^(?:(?:how|what|why|where) |(?:\S+ ){0,2}(?:feedback|preferences?|guidance|notes?|conventions|rules) (?:on|for|about|regarding) )`)
