package extractive

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// pastedLength is the length of prose past which a message was more likely pasted than typed.
	pastedLength = 1200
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
		if len(before.Terms()) < fewestTerms || before.Dangles() || before.Asks() || before.Has(prose.Narration) || s.Has(prose.Elsewhere) {
			return s, false
		}
		s = prose.Parse(before.Text + " " + p.Text)
	}
	return s, isWhole(s)
}

// isWhole reports whether the sentence is complete, and neither too slight nor too long for an entry.
func isWhole(s prose.Sentence) bool {
	return utf8.RuneCountInString(s.Text) <= longestEntry && !strings.HasSuffix(s.Text, ":") &&
		strings.Count(s.Text, "`")%2 == 0 && strings.Count(s.Text, `"`)%2 == 0 &&
		strings.Count(s.Text, "(") == strings.Count(s.Text, ")") && len(s.Terms()) >= fewestTerms-btoi(s.Has(prose.Standing))
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// bonus returns the weight if the condition holds, else zero.
func bonus(condition bool, weight float64) float64 { return weight * float64(btoi(condition)) }

// userPassages returns the sentences that a user typed, without what they pasted in.
func userPassages(row *memory.Row) []passage {
	if row.Via == memory.ViaAnswer {
		var out []passage
		for _, a := range answersIn(row.Text) {
			out = append(out, passages(a.answer)...)
		}
		return out
	}
	all := slices.DeleteFunc(passages(row.Text), func(p passage) bool {
		return p.paragraph.AfterOutput && !p.Has(prose.Person|prose.Standing|prose.Norm|prose.Ban)
	})
	switch {
	case len(all) == 0 || len(only(all, prose.Template)) > 0 && len(row.Text) > pastedLength/2:
		return nil
	case isReview(all):
		// What introduces a pasted review is still the user's.
		if all[0].Has(prose.Person) && !all[0].Has(prose.Review) {
			return all[:1]
		}
		return nil
	case isPasted(all):
		// A person types before and after what they paste.
		first, last := all[0].paragraph, all[len(all)-1].paragraph
		return slices.DeleteFunc(all, func(p passage) bool {
			return p.paragraph != first && p.paragraph != last || p.paragraph.Item || p.paragraph.Under != "" && !p.Has(prose.Person)
		})
	}
	return all
}

// isPasted reports whether a message is too long to have been typed. A list of
// conventions is the user's however long it is.
func isPasted(message []passage) bool {
	length := 0
	for _, p := range message {
		length += len(p.Text)
	}
	return length > pastedLength && 2*len(only(message, prose.Standing|prose.Ban|prose.Directive|prose.Preference)) < len(message)
}

// only returns the passages that have one of the cues.
func only(message []passage, cues prose.Cue) []passage {
	var out []passage
	for _, p := range message {
		if p.Has(cues) {
			out = append(out, p)
		}
	}
	return out
}

// isReview reports whether a message reads like a reviewer's finding: it has a
// bot's phrases, or describes code at length and speaks of no one.
func isReview(message []passage) bool {
	const long = 180
	length, names, personal := 0, 0, false
	for _, p := range message {
		if p.Has(prose.Review) && len(message) > 1 {
			return true
		}
		length += len(p.Text)
		names += p.Names()
		personal = personal || p.Has(prose.Person|prose.Standing|prose.Preference)
	}
	return length > long && names > 0 && !personal && opensDescription(message[0].Words)
}

func opensDescription(words []prose.Word) bool {
	return len(words) > 0 && strings.Contains(" the this when after if in ", " "+words[0].Text+" ")
}

// answer is a user's reply to a question that the agent asked with a tool.
type answer struct{ question, answer string }

// answersIn reads "question"="answer" pairs.
func answersIn(pairs string) []answer {
	var out []answer
	for {
		head, tail, found := strings.Cut(pairs, `"="`)
		if !found {
			return out
		}
		_, question, _ := strings.Cut(head, `"`)
		end := strings.LastIndexByte(tail, '"')
		if next := strings.Index(tail, `"="`); next >= 0 {
			end = max(strings.LastIndex(tail[:next], `", "`), strings.LastIndex(tail[:next], "\"\n\""))
		}
		if end < 0 {
			return out
		}
		out = append(out, answer{question, strings.TrimSuffix(tail[:end], " (Recommended)")})
		pairs = tail[end+1:]
	}
}

// isAgentProse reports whether the row is what the main agent told the user.
func isAgentProse(row *memory.Row) bool { return row.Role == memory.RoleAssistant && !row.Subagent }

// noteKind says which query a note belongs to: each note is shown once.
func noteKind(note prose.Sentence) string {
	switch {
	case note.Has(prose.Deferral | prose.Undone):
		return memory.QueryOpenWork
	case note.Has(prose.Cause|prose.Trouble|prose.Quirk|prose.Remedy) && !note.Has(prose.Choice):
		return memory.QueryPitfalls
	}
	return memory.QueryDecisions
}

// noteWeight puts what an agent asked to have remembered above most of what is merely found.
const noteWeight = 6

// noteClaim returns the claim for a note that belongs to the query, or nil.
func noteClaim(row *memory.Row, query string) *claim {
	note := prose.Parse(shorten(row.Text, 2*longestEntry))
	if len(note.Words) == 0 || noteKind(note) != query {
		return nil
	}
	c := newClaim(note, noteWeight, row)
	c.Firm = true
	return c
}

// shorten returns s on one line of at most limit characters, sharing no memory with s.
func shorten(s string, limit int) string { return strings.Clone(text.Shorten(text.Line(s), limit)) }
