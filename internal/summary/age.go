package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

func inDialogue(e memory.Entry) bool {
	return e.Topic == topicRequest || e.Topic == topicFollowUp || e.Topic == topicOutcome
}

// liveFrom returns the place of the latest request, or 0 if there is none.
func liveFrom(entries []memory.Entry) int {
	for i, e := range slices.Backward(entries) {
		if e.Topic == topicRequest {
			return i
		}
	}
	return 0
}

// mostSaid is more entries of the dialogue than a budget could ever show.
func mostSaid(budget int) int { return 24 + budget/20 }

// aged returns the entries as a fitting takes them: the older of the dialogue
// shortened, and nothing said twice.
func aged(entries []memory.Entry, budget int) []memory.Entry {
	live := liveFrom(entries)
	first := slices.IndexFunc(entries, func(e memory.Entry) bool { return e.Topic == topicRequest })

	var out []memory.Entry // the latest first
	seen := map[string]bool{}
	said := 0
	for i, e := range slices.Backward(entries) {
		if !inDialogue(e) {
			out = appendNew(out, seen, e)
			continue
		}
		if said++; said > mostSaid(budget) && i != first && i != live {
			continue
		}
		short := e
		short.Text = shortened(e, i == live || said == 1 && e.Topic == topicOutcome, budget)
		if e.Topic != topicOutcome && prose.ReplyOf(short.Text) != prose.Accepts {
			if seen[topicRequest+short.Text] { // asked again later; its reply goes with it
				if last := lastInDialogue(out); last >= 0 && out[last].Topic == topicOutcome {
					out = slices.Delete(out, last, last+1)
				}
				continue
			}
			seen[topicRequest+short.Text] = true
		}
		out = appendNew(out, seen, short)
		for _, part := range slices.Backward(worthKeeping(e)) {
			out = appendNew(out, seen, part)
		}
	}
	slices.Reverse(out)
	return out
}

// appendNew appends an entry unless it is empty or repeats a statement.
func appendNew(entries []memory.Entry, seen map[string]bool, e memory.Entry) []memory.Entry {
	switch e.Topic {
	case topicRule, topicWish, topicNote, topicDecision:
		words := strings.ToLower(e.Text)
		if seen[words] {
			return entries
		}
		seen[words] = true
	}
	if e.Text == "" {
		return entries
	}
	return append(entries, e)
}

// shortened returns the text of a message, which gets more room if it is current.
func shortened(e memory.Entry, current bool, budget int) string {
	// About four lines hold a typed message whole. Longer ones are mostly pasted.
	const typed = 400
	switch {
	case e.Topic == topicOutcome && current:
		return excerpt(e.Text, budget/6)
	case e.Topic == topicOutcome:
		return gist(e.Text)
	case current:
		return excerpt(e.Text, budget/4)
	}
	said := oneLine(ownWords(e).Text)
	if length(said) > typed {
		return excerpt(said, min(typed, budget/18+lineChars/2))
	}
	return excerpt(said, budget/6)
}

// worthKeeping returns the wishes or the decisions in a message. They are not
// stored beside it, so they are found again in case it is now cut or dropped.
func worthKeeping(e memory.Entry) []memory.Entry {
	var parts []memory.Entry
	if e.Topic != topicOutcome {
		parts = instructions(ownWords(e))
	} else {
		parts = decisionsIn(e)
	}
	return slices.DeleteFunc(parts, func(part memory.Entry) bool { return part.Topic == topicRule || strings.Contains(part.Text, "…") })
}

func ownWords(e memory.Entry) memory.Entry {
	e.Text, _, _ = strings.Cut(e.Text, answering)
	return e
}

func lastInDialogue(entries []memory.Entry) int {
	for i, e := range slices.Backward(entries) {
		if inDialogue(e) {
			return i
		}
	}
	return -1
}

// gist returns how a reply starts, and the question that it ends on, which the
// user's next words may answer.
func gist(reply string) string {
	if length(reply) <= lineChars && !strings.Contains(reply, "\n") {
		return reply
	}
	var all []string
	for _, p := range prose.Passages(reply) {
		all = append(all, p.Text)
	}
	if len(all) == 0 {
		return ""
	}
	question := ""
	if last := all[len(all)-1]; len(all) > 1 && strings.HasSuffix(last, "?") && length(last) < lineChars*2/3 {
		question, all = " "+last, all[:len(all)-1]
	}
	start := all[0]
	for _, next := range all[1:] {
		if length(start) > lineChars/2 && !strings.HasSuffix(start, ":") || length(start) > lineChars/4 && strings.HasSuffix(next, ":") {
			break
		}
		if !strings.ContainsAny(start[len(start)-1:], ".:!?") {
			start += ";" // the items of a list
		}
		start += " " + next
	}
	return excerpt(strings.TrimSuffix(start, ":"), lineChars-length(question)) + question
}
