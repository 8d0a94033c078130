package prose

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// LongestHeading is the length past which a line is not a heading or a label.
	LongestHeading = 40
	// FewestTerms is the least that a sentence must say to be worth quoting.
	FewestTerms = 2
	// TellingTerms is the least with which one says enough away from its context.
	TellingTerms = 8
	// LongestQuote is the most characters in a quote.
	LongestQuote = 280
)

// Passage is a sentence with what surrounds it.
type Passage struct {
	Sentence
	// Paragraph is where it stands, and Previous is the sentence before it there, if any.
	Paragraph *Paragraph
	Previous  Sentence
	// Leads marks the first sentence after a heading, or after a line that ends in a colon.
	Leads bool
	// Title is the heading or lead-in that it stands under, if that is short.
	Title *Sentence
}

// IsUnder reports whether the passage stands under a short heading that has one of the cues.
func (p Passage) IsUnder(cues Cue) bool { return p.Title != nil && p.Title.Has(cues) }

// parsed holds about as much prose as there is in the chunks that queries read side by side.
var parsed = memo[[]Passage]{limit: 1 << 19}

// Passages returns the sentences of a text, headings left out. However many
// readers ask, the text is split and parsed once: they share its words and
// paragraphs, and must not change them.
func Passages(message string) []Passage { return slices.Clone(parsed.get(message, passagesOf)) }

func passagesOf(message string) []Passage {
	paragraphs := Paragraphs(message)
	out := make([]Passage, 0, len(paragraphs))
	var title *Sentence
	for i := range paragraphs {
		paragraph := &paragraphs[i]
		if paragraph.Heading {
			continue
		}
		if paragraph.Under == "" || len(paragraph.Under) > LongestHeading {
			title = nil
		} else if title == nil || title.Text != paragraph.Under {
			title = new(Parse(paragraph.Under))
		}
		p := Passage{Paragraph: paragraph, Title: title, Leads: i > 0 && paragraphs[i-1].Text == paragraph.Under}
		for _, sentence := range Split(paragraph.Text) {
			p.Previous, p.Sentence = p.Sentence, Parse(sentence)
			out = append(out, p)
			p.Leads = false
		}
	}
	return out
}

// Quote returns the passage in a form that makes sense alone, joined to the
// sentence before if it points at that. It reports false if there is none.
func (p Passage) Quote() (Sentence, bool) {
	s := p.Trimmed()
	if n := len(s.Words); strings.HasSuffix(s.Text, ":") && len(s.Terms()) >= TellingTerms && s.Words[n-1].Substantial() &&
		!strings.HasSuffix(s.Words[n-1].Text, "ing") {
		s = Parse(strings.TrimSuffix(s.Text, ":")) // it introduces an example, but says enough without
	}
	if s.Dangles() {
		before := p.Previous.Trimmed()
		if len(before.Terms()) < FewestTerms || before.Dangles() || before.Asks() || before.Has(Narration) || before.LacksSubject() || s.Has(Elsewhere) {
			return s, false
		}
		s = Parse(before.Text + " " + p.Text)
	}
	return s, IsWhole(s)
}

// Head returns the passage up to a clause that starts with "this", if that much makes sense alone.
func (p Passage) Head() (Sentence, bool) {
	s := p.Trimmed()
	if at := s.Find(Pointer); at > 0 && s.Words[at].Opens {
		s = s.Before(at)
	}
	return s, IsWhole(s) && !s.Dangles()
}

// IsWhole reports whether the sentence is complete, and neither too slight nor too long for an entry.
// One with a terminal's frame in it was copied off a screen.
func IsWhole(s Sentence) bool {
	fewest := FewestTerms
	if s.Has(Standing) || IsBareBan(s) || s.Has(Negation) && s.Says("use") {
		fewest--
	}
	return utf8.RuneCountInString(s.Text) <= LongestQuote && !strings.HasSuffix(s.Text, ":") && !strings.ContainsAny(s.Text, "┃│") &&
		strings.Count(s.Text, "`")%2 == 0 && strings.Count(s.Text, `"`)%2 == 0 &&
		strings.Count(s.Text, "(") == strings.Count(s.Text, ")") && len(s.Terms()) >= fewest
}

// Mentions reports whether some passage has one of the cues.
func Mentions(message []Passage, cues Cue) bool {
	return slices.ContainsFunc(message, func(p Passage) bool { return p.Has(cues) })
}

// DeniesThing reports whether the words start like "no emojis", and not like "no, emojis" or "no idea".
func DeniesThing(words []Word) bool {
	return len(words) > 1 && words[0].Text == "no" && words[0].Cues&(Filler|Idiom) == 0
}

// IsBareBan knows "No default exports in this repo", as opposed to "No tests found".
func IsBareBan(s Sentence) bool {
	return s.Has(Negation) && s.Has(General|Practice) && !s.Has(Copula|Pronoun|Trouble) &&
		slices.ContainsFunc(s.Clauses(), DeniesThing) && !IsPast(s)
}

// IsPast reports whether the sentence tells what happened.
func IsPast(s Sentence) bool {
	return s.Says("was", "were", "found", "made", "ran", "did", "got") || len(s.Words) > 0 && strings.HasSuffix(s.Words[len(s.Words)-1].Text, "ed")
}
