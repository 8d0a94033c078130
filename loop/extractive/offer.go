package extractive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	mostOptions = 6
	// longestPick is how far into a reply, in words, the number of an option may come.
	longestPick = 8
	// offerSentences is how near the end of a message its proposal comes.
	offerSentences = 4
	// tellingTitle is the length from which an option's title needs no description.
	tellingTitle = 60
	agreedLabel  = "Agreed: "
)

// offer is what an agent's closing message put to the user, kept so that a
// reply of "yes" or "option 2" can be quoted as what it stands for.
type offer struct {
	Row memory.SHA `json:",omitempty"`
	// Proposal is what "yes" would accept.
	Proposal string   `json:",omitempty"`
	Options  []option `json:",omitempty"`
	// Question is the message's last sentence, if it asks the user to choose.
	Question string `json:",omitempty"`
	// Choice says that the options were put as a choice, and are not just a numbered list.
	Choice bool `json:",omitempty"`
}

type option struct{ Label, Text string }

func offerIn(paragraphs []prose.Paragraph, message []prose.Passage, row *memory.Row) offer {
	o := offer{Row: cloneSHA(row.SHA)}
	titled := false // whether the options call themselves so
	for i, p := range paragraphs {
		label, title := optionTitle(p.Text)
		switch {
		case label != "" && !titled:
			o.Options, o.Choice, titled = nil, true, true
		case label != "":
		case titled || p.Label == "" || p.Nested:
			continue
		case p.Label == "1" && !o.Choice:
			o.Options, o.Choice = nil, prose.Parse(p.Under).Says("options", "approaches", "alternatives", "choices", "ways", "either", "solutions")
			fallthrough
		default:
			label, title = p.Label, p.Text
		}
		if len(o.Options) < mostOptions {
			o.Options = append(o.Options, option{strings.Clone(label), describeOption(title, paragraphs[i+1:])})
		}
	}
	o.Proposal = strings.Clone(o.proposalIn(message))
	if n := len(message); n > 0 && message[n-1].Asks() {
		last := message[n-1].Trimmed()
		o.Choice = o.Choice || last.Says("which", "prefer")
		if last.Says("or") && prose.IsWhole(last) && !last.Dangles() {
			o.Question = strings.Clone(last.Text)
		}
	}
	return o
}

// proposalIn returns the sentence that best says what the agent proposes. Its
// last question is often only "Shall I?", with the substance further up.
func (o offer) proposalIn(message []prose.Passage) string {
	if !prose.Mentions(lastOf(message, offerSentences), prose.Proposal) {
		return ""
	}
	var found []weighed
	for _, p := range message {
		advises := p.Has(prose.Remedy) || isHeadline(p)
		if !advises && !p.Has(prose.Proposal) {
			continue
		}
		if advised := o.named(p.Sentence); advised != "" {
			return advised
		}
		quote, ok := p.Quote()
		open := quote.Asks() && quote.Says("or") // "yes" does not settle it
		terms, weight := len(quote.TermsOutside(prose.Proposal)), decisionWeight(quote)
		if ok && terms > prose.FewestTerms && saysWhat(quote) && !open && (advises || weight > 0 || !quote.Has(prose.Upkeep|prose.Errand)) {
			found = append(found, weighed{quote, weight + float64(min(terms, prose.TellingTerms))/2 + float64(quote.Names())/2})
		}
	}
	if len(found) == 0 {
		return ""
	}
	return prose.Tidy(prose.Unasked(best(found, 1)[0].Text))
}

// saysWhat reports whether a proposal names its object, as "I'd suggest moving, since…" does not.
func saysWhat(s prose.Sentence) bool {
	if s.Says("both") && !s.Says("and") {
		return false
	}
	if reason := s.Find(prose.Reason); reason > 0 {
		s = s.Before(reason)
	}
	return len(s.TermsOutside(prose.Proposal)) >= prose.FewestTerms
}

// named returns the option that the start of a sentence picks, or "".
func (o offer) named(s prose.Sentence) string {
	for i, w := range s.Words[:min(len(s.Words), longestPick)] {
		called := i > 0 && (s.Words[i-1].Text == "option" || s.Words[i-1].Text == "approach")
		bare := o.Choice && (w.Kind == prose.Number || len(s.Words) == 1)
		if at := slices.Index([]string{"first", "second", "third"}, w.Text); at >= 0 && at < len(o.Options) && o.Choice &&
			(i+1 == len(s.Words) || slices.Contains([]string{"one", "option", "approach"}, s.Words[i+1].Text)) {
			return o.Options[at].Text
		}
		if !called && !bare {
			continue
		}
		if at := slices.IndexFunc(o.Options, func(opt option) bool { return opt.Label == w.Text }); at >= 0 {
			return o.Options[at].Text
		}
	}
	return ""
}

// optionTitle splits "Option 2: Use a queue" into its label and the rest.
func optionTitle(line string) (label, title string) {
	for _, prefix := range [...]string{"Option ", "Approach ", "Alternative "} {
		if rest, ok := strings.CutPrefix(line, prefix); ok && len(rest) > 2 && strings.ContainsAny(rest[1:2], ":.) ") {
			if first, _ := utf8.DecodeRuneInString(rest[2:]); rest[1] == ' ' && unicode.IsLower(first) {
				break // "Option 2 is simpler" is about an option
			}
			return strings.ToLower(rest[:1]), strings.TrimLeft(rest[1:], ":.) -—–")
		}
	}
	return "", ""
}

// describeOption returns an option's first sentence, joined to the next paragraph's if it is only a title.
func describeOption(title string, after []prose.Paragraph) string {
	title = strings.TrimSuffix(withoutRating(prose.Split(title)[0]), ", or")
	if len(title) < tellingTitle && len(after) > 0 && !after[0].Heading && after[0].Label == "" {
		label, _ := optionTitle(after[0].Text)
		more := prose.Parse(strings.TrimSuffix(prose.Split(after[0].Text)[0], ":"))
		if label == "" && prose.IsWhole(more) && !more.Asks() && !more.Has(prose.Narration) && !more.Starts(prose.Person) {
			title = strings.TrimRight(title, ".:") + ": " + more.Text
		}
	}
	return shorten(title, prose.LongestQuote-len(agreedLabel))
}

// withoutRating cuts the "(Recommended)" or the tick with which an agent marks an option's title.
func withoutRating(title string) string {
	if at := strings.IndexAny(title, "✅⭐✓"); at > 0 {
		title = title[:at]
	}
	if name, note, found := strings.Cut(title, " ("); found && prose.Parse(note).Says("recommended", "simplest", "best", "preferred") {
		_, rest, _ := strings.Cut(note, ")")
		title = name + rest
	}
	return strings.TrimSpace(title)
}

// replyIn returns the first sentence of a user's message. A bare "2" is no prose, but it is a reply.
func replyIn(row *memory.Row, message []prose.Passage) prose.Sentence {
	if len(message) > 0 {
		return message[0].Sentence
	}
	if len(row.Text) <= len("(2).") {
		return prose.Parse(row.Text)
	}
	return prose.Sentence{}
}

// pickedBy returns the part of the offer that the user's reply accepts.
func (o offer) pickedBy(reply prose.Sentence) (prose.Sentence, bool) {
	if len(reply.Words) == 0 || reply.Asks() || reply.Has(prose.Negation) {
		return prose.Sentence{}, false
	}
	picked, terms := o.named(reply), reply.TermsOutside(prose.Assent|prose.Choice)
	switch {
	case picked != "":
	case len(terms) > 0 && len(reply.Words) <= longestPick && terms.Within(prose.Parse(o.Question).Terms()):
		answered := prose.Parse(o.Question + " → " + reply.Trimmed().Text)
		return answered, prose.IsWhole(answered)
	case reply.Has(prose.Assent) && len(reply.Terms()) <= prose.FewestTerms:
		picked = o.Proposal
	}
	s := prose.Parse(picked)
	return prose.Parse(agreedLabel + strings.TrimSuffix(picked, "?")), prose.IsWhole(s) && !s.Dangles()
}
