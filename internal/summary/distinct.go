package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// mostSaid is more of the user's messages than a budget could ever show.
func mostSaid(budget int) int { return 12 + budget/40 }

// distinct returns the entries as a fitting takes them: without the dialogue that
// is too old to be shown, and with nothing said twice. Each message comes with
// the sentences in it, which outlive it if it is now cut or dropped.
func distinct(entries []memory.Entry, budget int) []memory.Entry {
	var all []memory.Entry
	for _, e := range shownDialogue(entries, budget) {
		if inDialogue(e) || e.Topic == topicProgress {
			all = append(all, slices.DeleteFunc(lasting(e), func(s memory.Entry) bool { return !isStatement(s) })...)
		}
		all = append(all, e)
	}
	last := map[string]int{}
	key := func(e memory.Entry) string { return e.Topic + " " + strings.ToLower(e.Text) }
	for i, e := range all {
		last[key(e)] = i
	}
	var kept []memory.Entry
	for i, e := range all {
		if e.Text != "" && (last[key(e)] == i || inDialogue(e) || e.Topic == topicTodo) {
			kept = append(kept, e)
		}
	}
	return kept
}

// shownDialogue drops each of the user's messages that is too old or is sent again later, with the replies to it.
func shownDialogue(entries []memory.Entry, budget int) []memory.Entry {
	goal, live := slices.IndexFunc(entries, isRequest), liveFrom(entries)
	entries = slices.Clone(entries)
	dropped, sent, said := map[int]bool{}, map[string]bool{}, 0
	for i, e := range slices.Backward(entries) {
		if !fromUser(e) {
			continue
		}
		if i < live {
			entries[i].Text, _, _ = strings.Cut(e.Text, answering) // the reply before it shows that
		}
		text := entries[i].Text
		dropped[i] = said >= mostSaid(budget) && i != goal && i != live || sent[text] && prose.ReplyOf(text) == prose.Says
		sent[text], said = true, said+1
	}
	var kept []memory.Entry
	orphaned := false
	for i, e := range entries {
		if fromUser(e) {
			orphaned = dropped[i]
		}
		if !inDialogue(e) || !orphaned {
			kept = append(kept, e)
		}
	}
	return kept
}
