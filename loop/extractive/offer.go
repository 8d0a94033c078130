package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	mostOptions = 6
	// longestPick is the most words in a reply that only picks or agrees.
	longestPick = 14
)

// offer is what an agent's closing message put to the user, kept so that a
// reply of "yes" or "option 2" can be quoted as what it stands for.
type offer struct {
	Row memory.SHA `json:",omitempty"`
	// Advice is what the agent recommended.
	Advice  string   `json:",omitempty"`
	Options []option `json:",omitempty"`
}

type option struct{ Label, Text string }

func offerIn(paragraphs []prose.Paragraph, row *memory.Row) offer {
	o := offer{Row: cloneSHA(row.SHA)}
	named := false // whether the options call themselves so, and are not just a list
	for i, p := range paragraphs {
		label, title := optionTitle(p.Text)
		switch {
		case label != "" && !named:
			o.Options, named = nil, true
		case label == "" && (named || p.Label == "" || p.Nested || !prose.Parse(p.Under).Has(prose.Options)):
			continue
		case label == "":
			label, title = p.Label, p.Text
		}
		if sentences := prose.Split(title); len(sentences) > 0 && len(o.Options) < mostOptions {
			title = sentences[0]
			if next := i + 1; p.Heading && next < len(paragraphs) && !paragraphs[next].Heading && !paragraphs[next].Item {
				if more := prose.Parse(prose.Split(paragraphs[next].Text)[0]); isWhole(more) && len(title)+len(more.Text) < longestEntry {
					title += ": " + more.Text
				}
			}
			o.Options = append(o.Options, option{strings.Clone(label), shorten(title, longestEntry)})
		}
	}
	for _, p := range passagesOf(lastOf(paragraphs, 3)) {
		if p.Has(prose.Proposal) && p.Has(prose.Contrast|prose.Reason|prose.Choice|prose.Advice) {
			if quote, ok := p.quote(); ok {
				o.Advice = strings.Clone(quote.Text)
			}
		}
	}
	return o
}

// optionTitle splits "Option 2: Use a queue" into its label and the rest.
func optionTitle(line string) (label, title string) {
	for _, prefix := range [...]string{"Option ", "Approach ", "Alternative "} {
		if rest, ok := strings.CutPrefix(line, prefix); ok && len(rest) > 2 && strings.ContainsAny(rest[1:2], ":.) ") {
			return strings.ToLower(rest[:1]), strings.TrimLeft(rest[1:], ":.) -—–")
		}
	}
	return "", ""
}

// pickedBy returns the part of the offer that the user's reply accepts.
func (o offer) pickedBy(reply []passage) (prose.Sentence, bool) {
	if len(reply) == 0 || reply[0].Asks() || reply[0].Has(prose.Negation) {
		return prose.Sentence{}, false
	}
	first := reply[0].Sentence
	picked := bonusText(first.Has(prose.Assent) && len(first.Terms()) < fewestTerms, o.Advice)
	for i, w := range first.Words[:min(len(first.Words), longestPick)] {
		if w.Kind != prose.Number && (i == 0 && len(first.Words) > 1 || i > 0 && first.Words[i-1].Cues&prose.Numbered == 0) {
			continue
		}
		if at := slices.IndexFunc(o.Options, func(opt option) bool { return opt.Label == w.Text }); at >= 0 {
			picked = o.Options[at].Text
			break
		}
	}
	if picked == "" {
		return prose.Sentence{}, false
	}
	s := prose.Parse(picked)
	return prose.Parse(agreedLabel + picked), isWhole(s) && len(s.Terms()) > fewestTerms && !s.Dangles()
}

const agreedLabel = "Agreed: "

func bonusText(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

// planTitle returns a plan's first heading, or "".
func planTitle(paragraphs []prose.Paragraph) string {
	for _, p := range paragraphs[:min(len(paragraphs), 2)] {
		if p.Heading {
			return strings.TrimPrefix(p.Text, "Plan: ")
		}
	}
	return ""
}

// planGist returns a plan's title, with the first sentence of its summary if it has one.
func planGist(paragraphs []prose.Paragraph) (prose.Sentence, bool) {
	gist := planTitle(paragraphs)
	for _, p := range paragraphs {
		if !p.Heading && prose.Parse(p.Under).Starts(prose.Summary) {
			if first := prose.Parse(prose.Split(p.Text)[0]); isWhole(first) && !first.Dangles() {
				gist = strings.TrimPrefix(gist+": "+first.Text, ": ")
			}
			break
		}
	}
	s := prose.Parse(shorten(gist, longestEntry))
	return s, len(s.Terms()) > fewestTerms
}
