package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// typedChars is about four lines, which hold a typed message whole. Longer ones are mostly pasted.
const typedChars = 400

// cutMark follows a piece after which something was left out.
const cutMark = " …"

// piece is the least that a fitting takes or leaves: a short entry, or a line
// or a sentence of a long one.
type piece struct {
	text string
	// opensLine is false for a line's later sentences.
	opensLine bool
	// under is the piece without which it makes no sense, if any: its heading,
	// the item that it is nested in, or its own item's first sentence.
	under *piece
	// entry is the place of its entry.
	entry int
	// worth orders the pieces of one entry, and due those of a whole summary.
	worth, due float64
	taken      bool
}

// piecesOf cuts a message into lines, and its long lines into sentences of at most limit characters.
func piecesOf(message string, limit int) []*piece {
	var pieces []*piece
	var heading, item *piece
	for line := range strings.SplitSeq(message, "\n") {
		sentences := []string{line}
		if length(line) > lineChars {
			sentences = prose.Split(line)
		}
		first := &piece{text: excerpt(sentences[0], limit), opensLine: true}
		switch {
		case strings.HasPrefix(line, indent):
			first.under = cmp.Or(item, heading)
		case isItem(line):
			first.under, item = heading, first
		case !isHeading(line) && len(pieces) > 0 && pieces[len(pieces)-1] == heading:
			first.under = heading
		}
		pieces = append(pieces, first)
		for _, sentence := range sentences[1:] {
			next := &piece{text: excerpt(sentence, limit)}
			if isItem(line) || prose.Parse(sentence).Dangles() {
				next.under = first
			}
			pieces = append(pieces, next)
		}
		if isHeading(line) && !isItem(line) {
			heading, item = pieces[len(pieces)-1], nil
		}
	}
	return pieces
}

func isHeading(line string) bool { return strings.HasSuffix(line, ":") }

func isItem(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " "), bullet) || isNumbered(line)
}

func isNumbered(line string) bool {
	rest := strings.TrimLeft(line, "0123456789")
	return rest != line && strings.HasPrefix(rest, ". ")
}

// What makes a piece worth more or less than the others of its message.
const (
	worthOpening    = 2.5  // it is the first that says something; this falls off with each after it
	worthLasting    = 3.0  // at most, for the scorer's chance that it lasts
	worthTakenUp    = 1.2  // at most, for having the words of what came next
	worthPicked     = 1.5  // it is the numbered point that the user's next message names
	worthEnding     = 0.9  // it is the conclusion, the question or the request that the message ends on
	worthOutline    = 0.3  // it is a numbered point, or a heading of a plan
	worthNames      = 0.3  // it names something in the code
	worthNested     = -0.7 // it is a detail of an item
	worthSaysLittle = -2.0 // it is a label, a few words, or what the agent is about to do
)

// weigh sets the worth of a message's pieces. Next is what was said after it.
func weigh(pieces []*piece, e memory.Entry, next prose.Sentence) {
	const takenUpTerms, fewestTerms, longestLabel = 5, 3, 5
	scored, nextTerms := scoredIn(e), next.Terms()
	before := 0.0
	for i, p := range pieces {
		s := prose.Parse(p.text)
		terms, lasts := s.Terms(), 0.0
		for _, sentence := range scored {
			if sentence.lasts > lasts && strings.Contains(p.text, sentence.text) {
				lasts = sentence.lasts
			}
		}
		p.worth = worthLasting*lasts + worthTakenUp*min(1, float64(terms.Shared(nextTerms))/takenUpTerms)
		if s.Names() > 0 {
			p.worth += worthNames
		}
		switch {
		case isNumbered(p.text) && next.Says(s.Words[0].Text):
			p.worth += worthPicked
		case len(terms) < fewestTerms, isHeading(p.text) && len(terms) <= longestLabel && s.Names() == 0,
			!fromUser(e) && s.Names() == 0 && prose.Announces(p.text):
			p.worth += worthSaysLittle
			continue
		case isNumbered(p.text), e.Topic == topicPlan && isHeading(p.text):
			p.worth += worthOutline
		case strings.HasPrefix(p.text, indent):
			p.worth += worthNested
		case i >= len(pieces)-2 && !isItem(p.text):
			p.worth += worthEnding
		}
		p.worth += worthOpening / (1 + before)
		before++
	}
}

// byWorth returns the pieces of a message in the order in which they are to be taken.
func byWorth(pieces []*piece) []*piece {
	return slices.SortedStableFunc(slices.Values(pieces), func(a, b *piece) int { return cmp.Compare(b.worth, a.worth) })
}

// joined returns the pieces that were taken as one text, with a mark for each gap after one.
func joined(pieces []*piece) string {
	var text strings.Builder
	newLine := false
	for i, p := range pieces {
		if newLine = newLine || p.opensLine; !p.taken {
			continue
		}
		switch {
		case text.Len() == 0:
		case newLine:
			text.WriteString("\n")
		default:
			text.WriteString(" ")
		}
		newLine = false
		heads := slices.ContainsFunc(pieces[i+1:], func(q *piece) bool { return q.taken && q.under == p })
		if i+1 == len(pieces) || pieces[i+1].taken || strings.HasSuffix(p.text, "…") || heads && isHeading(p.text) {
			text.WriteString(p.text)
		} else {
			text.WriteString(strings.TrimSuffix(p.text, ":") + cutMark)
		}
	}
	return strings.TrimSpace(text.String())
}
