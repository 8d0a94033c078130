package prose

import (
	"slices"
	"strings"
)

const (
	// LongestHeading is the length past which a line is not a heading or a label.
	LongestHeading = 40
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

	// The rest is set only in a [Message].

	Score Score
	// Offset is the bytes in the passages before it.
	Offset int
	// Pasted marks what a user more likely pasted than typed.
	Pasted bool
}

// Passages returns the sentences of a text, headings left out.
func Passages(message string) []Passage { return passagesOf(Paragraphs(message)) }

func passagesOf(paragraphs []Paragraph) []Passage {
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
		sentences := []string{paragraph.Text}
		if !paragraph.Answer {
			sentences = Split(paragraph.Text)
		}
		for _, sentence := range sentences {
			p.Previous, p.Sentence = p.Sentence, Parse(sentence)
			out = append(out, p)
			p.Leads = false
		}
	}
	return out
}

// Mentions reports whether some passage has one of the cues.
func Mentions(message []Passage, cues Cue) bool {
	return slices.ContainsFunc(message, func(p Passage) bool { return p.Has(cues) })
}

// Class returns a scored passage's likeliest class. Only what a person typed can be a rule.
func (p *Passage) Class(voice Voice) Class {
	typed := voice == User && !p.Pasted
	switch {
	case typed && p.IsStandingOrder():
		return Rule
	case typed && !p.Paragraph.Answer:
		return p.Score.Class()
	}
	others := p.Score
	others[Decision] = max(others[Decision], others[Rule])
	others[Rule] = others[Decision] - 1
	return others.Class()
}

// IsToDo reports whether the passage is marked as open: unticked, labelled "TODO:", or listed under "Remaining work".
func (p *Passage) IsToDo() bool {
	listed := p.Paragraph.Item && !p.Paragraph.Nested && !p.Paragraph.Ticked && p.Previous.Text == "" && p.Title != nil &&
		(p.Title.SaysFirst("todo", "todos", "follow-ups") || p.Title.SaysFirst("remaining", "still") && p.Title.Says("work", "do"))
	return p.Paragraph.Unticked || listed || strings.HasPrefix(p.Text, "TODO: ")
}
