package prose

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// Agreed is the label on what a user accepted.
const Agreed = "Agreed: "

// longestPick is the most words in a reply that only picks or accepts.
const longestPick = 8

// Picked returns the part of an agent's message that a short reply settles on: the option
// that it numbers, the question that it answers with a name, or the proposal that it accepts.
// It returns "" if there is none, or none that makes sense alone.
func Picked(offer, reply string) string {
	r := Parse(reply)
	if len(r.Words) == 0 || len(r.Words) > longestPick || r.Asks() || r.Has(Negation) {
		return ""
	}
	message := Passages(offer)
	if len(message) == 0 {
		return ""
	}
	last := message[len(message)-1].Trimmed()
	picked := optionsIn(Paragraphs(offer), last.Asks()).named(r)
	switch terms := r.Terms(); {
	case picked != "":
		picked = Agreed + picked
	case last.Asks() && last.Says("or"):
		if len(terms) > 0 && terms.Within(last.Terms()) {
			picked = last.Text + " → " + r.Trimmed().Text
		}
	case last.Asks() && ReplyOf(reply) == Accepts:
		picked = proposalIn(message, Agreed)
	}
	if s := Parse(picked); !IsWhole(s) || s.Dangles() || len(s.Terms()) <= FewestTerms+1 {
		return ""
	}
	return picked
}

// proposalIn returns, after the label, the fullest of a message's last proposals.
// Its very last is often only "Shall I?", with the substance further up.
func proposalIn(message []Passage, label string) (proposal string) {
	const reach = 4
	most := 0
	for _, p := range message[max(0, len(message)-reach):] {
		s := p.Trimmed()
		if plain := Unasked(s.Text); plain != s.Text {
			what := Parse(plain)
			if reason := what.Find(Reason); reason > 0 {
				what = what.Before(reason)
			}
			if terms := len(what.Terms()); terms > max(most, FewestTerms) && !what.SaysFirst("commit", "push", "run", "create", "open", "continue", "proceed") {
				proposal, most = label+plain, terms
			}
		}
	}
	return proposal
}

type option struct{ label, text string }

type options []option

// optionsIn returns the paragraphs that call themselves options or, in a message that
// asks or speaks of options, its last numbered list.
func optionsIn(paragraphs []Paragraph, asks bool) options {
	var titled, numbered options
	for i, p := range paragraphs {
		if label, title := optionTitle(p.Text); label != "" {
			titled = append(titled, option{label, describeOption(title, paragraphs[i+1:])})
		} else if p.Label != "" && !p.Nested && (asks || offersChoice(p.Under)) {
			if p.Label == "1" {
				numbered = nil
			}
			numbered = append(numbered, option{p.Label, describeOption(p.Text, nil)})
		}
	}
	if len(titled) > 0 {
		return titled
	}
	return numbered
}

// named returns the option that a reply picks, or "".
func (o options) named(reply Sentence) string {
	for i, w := range reply.Words {
		called := w.Kind == Number || len(reply.Words) == 1 || i > 0 && isNumbered(reply.Words[i-1].Text)
		if at := slices.IndexFunc(o, func(o option) bool { return o.label == w.Text }); at >= 0 && called {
			return o[at].text
		}
		if at := slices.Index([]string{"first", "second", "third"}, w.Text); at >= 0 && at < len(o) && i > 0 && reply.Words[i-1].Text == "the" {
			return o[at].text
		}
	}
	return ""
}

// optionTitle splits "Option 2: Use a queue" into its label and the rest.
func optionTitle(line string) (label, title string) {
	for _, prefix := range [...]string{"Option ", "Approach ", "Alternative "} {
		if rest, ok := strings.CutPrefix(line, prefix); ok && len(rest) > 2 && (rest[1] != ' ' || rest[2] < 'a' || rest[2] > 'z') &&
			strings.ContainsAny(rest[1:2], ":.) ") {
			return strings.ToLower(rest[:1]), strings.TrimLeft(rest[1:], ":.) -—–")
		}
	}
	return "", ""
}

// describeOption returns an option's first sentence without its rating, joined to the next paragraph's if it is only a title.
func describeOption(title string, after []Paragraph) string {
	const tellingTitle = 60
	title, _, _ = strings.Cut(Split(title)[0], " (Recommended")
	title = strings.TrimSuffix(title, ", or")
	if len(title) < tellingTitle && len(after) > 0 && !after[0].Heading {
		label, _ := optionTitle(after[0].Text)
		if more := Parse(Split(after[0].Text)[0]); label == "" && IsWhole(more) && !more.Asks() && !more.Starts(Person) {
			title = strings.TrimRight(title, ".:") + ": " + more.Text
		}
	}
	return title
}

// IsOffer reports whether an agent's i-th passage is one of the options that it puts to the user, and so not yet so.
func (m *Message) IsOffer(i int) bool {
	p := m.Passages[i].Paragraph
	own, _ := optionTitle(p.Text)
	under, _ := optionTitle(p.Under)
	last := &m.Passages[len(m.Passages)-1]
	return own != "" || under != "" || p.Label != "" && (last.Asks() && last.Says("which", "prefer") || offersChoice(p.Under))
}

func offersChoice(leadIn string) bool {
	return Parse(leadIn).Says("options", "ways", "approaches", "alternatives")
}

// MayOffer reports, without parsing it, whether an agent's message may hold a question or options to pick from.
func MayOffer(message string) bool { return text.ContainsAny(message, "?", "option", "Option") }
