package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// The least chances with which a sentence is quoted alone. They are low, since the
// scorer asks what a later session needs, and the rest of this one needs far more.
const (
	wishLasts                  = 0.35
	findingLasts, findingAlone = 0.2, 0.45
)

// scoredSentence is a sentence of a message, as the scorer sees it.
type scoredSentence struct {
	// text is the sentence as it stands, and quote the form in which it can be read alone.
	text, quote string
	// lasts is how likely it is to be worth knowing later, from 0 to 1.
	lasts float64
	// topic is where it belongs if it is worth quoting alone, or else empty.
	topic string
}

// scoredIn scores the sentences of an entry that holds a message.
func scoredIn(e memory.Entry) []scoredSentence {
	row := memory.Row{Role: memory.RoleAssistant, Text: strings.TrimPrefix(e.Text, saidLabel), Closing: e.Topic == topicOutcome}
	if fromUser(e) {
		row.Role = memory.RoleUser
		row.Text, _, _ = strings.Cut(e.Text, answering)
		if strings.Contains(row.Text, answerMark) { // each answer is a paragraph, though it ends in no full stop
			row.Text = strings.ReplaceAll(row.Text, "\n", "\n\n")
		}
	} else if e.Topic == topicPlan {
		row.Role = memory.RolePlan
	}
	message := prose.Read(&row)
	scored := make([]scoredSentence, len(message.Passages))
	for i, p := range message.Passages {
		s := scoredSentence{text: p.Text, lasts: float64(p.Score.Chance(prose.Lasts))}
		if topic := topicOf(&p, message.Voice); topic != "" {
			if quote, ok := p.Quote(); ok && !strings.HasSuffix(quote.Text, "…") {
				s.topic, s.quote = topic, oneLine(quote.Text)
			}
		}
		scored[i] = s
	}
	return scored
}

// topicOf returns the topic under which a sentence is worth quoting alone, or "".
func topicOf(p *prose.Passage, voice prose.Voice) string {
	lasts, class := p.Score.Chance(prose.Lasts), p.Class(voice)
	switch {
	case p.Pasted:
		return ""
	case voice == prose.User && p.IsStandingOrder():
		return topicRule
	case voice == prose.User && p.SaysHow() && lasts >= wishLasts:
		return topicWish
	case p.Asks() || lasts < findingLasts || p.Score.Chance(prose.Alone) < findingAlone:
		return ""
	case class == prose.OpenWork:
		return topicPutOff
	case voice == prose.User: // mostly a report of what they saw, which their message shows better
		return ""
	}
	return topicDecision
}

// lasting returns an entry for each sentence of a message that is worth quoting alone.
func lasting(e memory.Entry) []memory.Entry {
	var entries []memory.Entry
	for _, s := range scoredIn(e) {
		if e.Topic, e.Text = s.topic, s.quote; s.topic != "" {
			entries = append(entries, e)
		}
	}
	return entries
}

// Findings returns the lasting sentences of the agent's latest messages, oldest first.
func Findings(rows []memory.Row) []memory.Entry {
	const most, mostBytes = 40, 256 << 10
	var entries []memory.Entry
	for i, read := len(rows)-1, 0; i >= 0 && len(entries) < most && read < mostBytes; i-- {
		if row := &rows[i]; row.Role == memory.RoleAssistant {
			said := quoting(row, topicProgress, reply(row.Text))
			if read += len(row.Text); row.Closing {
				said.Topic = topicOutcome
			}
			entries = append(lasting(said), entries...)
		}
	}
	return entries
}

// isOnlyRules reports whether a message is nothing but standing instructions.
func isOnlyRules(message string) bool {
	all := prose.Passages(message)
	return len(all) > 0 && !slices.ContainsFunc(all, func(p prose.Passage) bool { return !p.IsStandingOrder() }) &&
		len(prose.Typed(message)) == len(all)
}
