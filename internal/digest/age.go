package digest

import (
	"slices"
	"strings"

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

// aged returns the entries as a fitting takes them: the older of the dialogue
// shortened, and nothing said twice.
func aged(entries []memory.Entry, budget int) []memory.Entry {
	// About four lines hold a typed message whole. Longer ones are mostly pasted.
	const typed = 400
	// More of the dialogue than this could never be shown.
	mostSaid := 24 + budget/20

	live := liveFrom(entries)
	var out []memory.Entry
	seen := map[string]bool{}
	said, outcomes := 0, 0
	first := slices.IndexFunc(entries, func(e memory.Entry) bool { return e.Topic == topicRequest })
	add := func(e memory.Entry) {
		if e.Topic == topicRule || e.Topic == topicWish || e.Topic == topicNote {
			words := plain(e.Text) // it starts with a space, so it is no message's text
			if seen[words] {
				return
			}
			seen[words] = true
		}
		if e.Text != "" {
			out = append(out, e)
		}
	}
	for i, e := range slices.Backward(entries) {
		if inDialogue(e) {
			if said++; said > mostSaid && i != first && i != live {
				continue
			}
		}
		switch e.Topic {
		case topicOutcome:
			if outcomes++; outcomes == 1 && said == 1 {
				e.Text = excerpt(e.Text, budget/6)
			} else {
				e.Text = gist(e.Text)
			}
		case topicRequest, topicFollowUp:
			if i != live {
				e = ownWords(e) // the reply before it says that
			}
			switch {
			case i == live:
				e.Text = excerpt(e.Text, budget/4)
			case seen[e.Text] && !isAssent(e.Text):
				// Its outcome goes with it.
				if last := lastInDialogue(out); last >= 0 && out[last].Topic == topicOutcome {
					out = slices.Delete(out, last, last+1)
				}
				continue
			case length(e.Text) > typed:
				e.Text = excerpt(oneLine(e.Text), min(typed, budget/18+lineChars/2))
			default:
				e.Text = excerpt(oneLine(e.Text), budget/6)
			}
			seen[e.Text] = true
		case topicProgress:
			e.Text = excerpt(e.Text, budget/8)
		}
		add(e)
		if e.Topic == topicRequest || e.Topic == topicFollowUp {
			// A wish is not stored beside its message, so it is found again here,
			// in case the message is now dropped.
			for _, wish := range slices.Backward(instructions(ownWords(entries[i]))) {
				if wish.Topic == topicWish && !strings.Contains(wish.Text, "…") {
					add(wish)
				}
			}
		}
	}
	slices.Reverse(out)
	return out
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
	all := sentences(reply)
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
