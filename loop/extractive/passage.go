package extractive

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

const (
	// longestHeading is the length past which a line is not a heading or a label.
	longestHeading = 40
	// fewestTerms is the least that a sentence must say to be worth quoting.
	fewestTerms = 2
)

// passage is a sentence with what surrounds it.
type passage struct {
	prose.Sentence
	// paragraph is where it stands, and before is the sentence before it there, if any.
	paragraph *prose.Paragraph
	before    prose.Sentence
	// leads marks the first sentence after a heading, or after a line that ends in a colon.
	leads bool
	// title is the heading or lead-in that it stands under, if that is short.
	title *prose.Sentence
}

// isUnder reports whether the passage stands under a short heading that has one of the cues.
func (p passage) isUnder(cues prose.Cue) bool { return p.title != nil && p.title.Has(cues) }

// passages returns the sentences of a text, headings left out.
func passages(message string) []passage { return passagesOf(prose.Paragraphs(message)) }

func passagesOf(paragraphs []prose.Paragraph) []passage {
	out := make([]passage, 0, len(paragraphs))
	var title *prose.Sentence
	for i := range paragraphs {
		paragraph := &paragraphs[i]
		if paragraph.Heading {
			continue
		}
		if paragraph.Under == "" || len(paragraph.Under) > longestHeading {
			title = nil
		} else if title == nil || title.Text != paragraph.Under {
			title = new(prose.Parse(paragraph.Under))
		}
		p := passage{paragraph: paragraph, title: title, leads: i > 0 && paragraphs[i-1].Text == paragraph.Under}
		for _, sentence := range prose.Split(paragraph.Text) {
			p.before, p.Sentence = p.Sentence, prose.Parse(sentence)
			out = append(out, p)
			p.leads = false
		}
	}
	return out
}

// quote returns the passage in a form that makes sense alone, joined to the
// sentence before if it points at that. It reports false if there is none.
func (p passage) quote() (prose.Sentence, bool) {
	s := p.Trimmed()
	if n := len(s.Words); strings.HasSuffix(s.Text, ":") && len(s.Terms()) >= tellingTerms && s.Words[n-1].Substantial() &&
		!strings.HasSuffix(s.Words[n-1].Text, "ing") {
		s = prose.Parse(strings.TrimSuffix(s.Text, ":")) // it introduces an example, but says enough without
	}
	if s.Dangles() {
		before := p.before.Trimmed()
		if len(before.Terms()) < fewestTerms || before.Dangles() || before.Asks() || before.Has(prose.Narration) || before.LacksSubject() || s.Has(prose.Elsewhere) {
			return s, false
		}
		s = prose.Parse(before.Text + " " + p.Text)
	}
	return s, isWhole(s)
}

// head returns the passage up to a clause that starts with "this", if that much makes sense alone.
func (p passage) head() (prose.Sentence, bool) {
	s := p.Trimmed()
	if at := s.Find(prose.Pointer); at > 0 && s.Words[at].Opens {
		s = s.Before(at)
	}
	return s, isWhole(s) && !s.Dangles()
}

// isWhole reports whether the sentence is complete, and neither too slight nor too long for an entry.
// One with a terminal's frame in it was copied off a screen.
func isWhole(s prose.Sentence) bool {
	return utf8.RuneCountInString(s.Text) <= longestEntry && !strings.HasSuffix(s.Text, ":") && !strings.ContainsAny(s.Text, "┃│") &&
		strings.Count(s.Text, "`")%2 == 0 && strings.Count(s.Text, `"`)%2 == 0 &&
		strings.Count(s.Text, "(") == strings.Count(s.Text, ")") && len(s.Terms()) >= fewestTerms-btoi(s.Has(prose.Standing) || isBareBan(s) || s.Has(prose.Negation) && s.Says("use"))
}

// mentions reports whether some passage has one of the cues.
func mentions(message []passage, cues prose.Cue) bool {
	return slices.ContainsFunc(message, func(p passage) bool { return p.Has(cues) })
}

// isAgentProse reports whether the row is what the main agent told the user.
func isAgentProse(row *memory.Row) bool { return row.Role == memory.RoleAssistant && !row.Subagent }

// shorten returns s on one line of at most limit characters, sharing no memory with s.
func shorten(s string, limit int) string { return strings.Clone(text.Shorten(text.Line(s), limit)) }
