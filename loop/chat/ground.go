package chat

import (
	"maps"
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// ground returns the entry that the cited items bear out, or false if they do
// not. An entry that rewords formers may also rest on them.
func (d *draft) ground(text string, cited []int, formers ...memory.Entry) (memory.Entry, bool) {
	entry, c := memory.Entry{Text: text}, assertionOf(text)
	var proofs []proof
	var admitted []item
	for _, i := range cited {
		if it := d.items[i]; it.mayProve(d.Question, text) {
			entry, proofs, admitted = joined(entry, it.support()), append(proofs, d.proofs[i]), append(admitted, it)
			if it.entry != nil && key(text) == key(it.entry.Text) {
				entry.Text = it.entry.Text
			}
		}
	}
	if sessions := sessionsOf(admitted); sessions > 1 {
		entry.Sessions = max(entry.Sessions, sessions)
	}
	honest := len(admitted) == len(cited)

	for _, i := range cited {
		if !c.restsOn(proofs...) && d.isReferent(i, cited, c) {
			entry, proofs = joined(entry, d.items[i].support()), append(proofs, d.proofs[i])
		}
	}

	// The old evidence stays if the new entry takes anything from the old ones alone.
	both, carried := slices.Clone(proofs), entry
	refined := false
	for _, former := range formers {
		both, carried = append(both, proofOf(former.Text, day(former.Date))), joined(carried, former)
		refined = refined || assertionOf(former.Text).restsOn(proofOf(text, ""))
	}
	if len(formers) > 0 && (!c.restsOn(proofs...) || refined && c.shared(both...) > c.shared(proofs...)) {
		return carried, honest && c.restsOn(both...)
	}
	return entry, c.restsOn(proofs...)
}

// support returns what the item gives an entry that rests on it.
func (it item) support() memory.Entry {
	if it.row != nil {
		return memory.Entry{Date: it.row.Time, Evidence: []memory.SHA{it.row.SHA}, Sessions: it.repeats}
	}
	source := *it.entry
	source.Topic, source.Sources = it.topic.ID, []string{source.ID()}
	return source
}

func sessionsOf(items []item) int {
	sessions := map[string]bool{}
	for _, it := range items {
		if it.row != nil {
			sessions[it.row.Session] = true
		}
	}
	return len(sessions)
}

// isReferent reports whether an item is the assistant's message that a cited one
// of the user's answers with an order or a correction, as in "never do that again".
// It may then say what a rule is about, though it cannot set one.
func (d *draft) isReferent(i int, cited []int, c assertion) bool {
	if d.Question.ID != memory.QueryRules || !slices.Contains(cited, i+1) {
		return false
	}
	said, answer := d.items[i].row, d.items[i+1].row
	return said != nil && said.Role == memory.RoleAssistant && answer.Role == memory.RoleUser && said.Session == answer.Session &&
		(c.shared(d.proofs[i+1]) > 0 || prose.ReadsAsRule(answer.Text))
}

// mend is like ground, but puts a wrong citation right: a model often leaves out
// the item that has a name, or gives the number of a neighbour. What is found for
// it must be more plainly about the same thing than what it cites need be.
func (d *draft) mend(text string, cited []int, formers ...memory.Entry) (memory.Entry, bool) {
	if entry, ok := d.ground(text, cited, formers...); ok {
		return entry, true
	}
	if at := d.quoted(text); at >= 0 {
		if entry, ok := d.ground(text, []int{at}, formers...); ok {
			return entry, true
		}
	}

	c := assertionOf(text)
	relevant := slices.DeleteFunc(slices.Clone(cited), func(i int) bool {
		return !d.items[i].mayProve(d.Question, text) || c.shared(d.proofs[i]) == 0
	})
	found := d.search(text, c, relevant)
	var proofs []proof
	for n, i := range found {
		// A name that is only mentioned somewhere else proves nothing.
		if n >= len(relevant) && n > 0 && !d.sameSession(i, found[0]) && !c.isAbout(d.proofs[i]) {
			continue
		}
		found[len(proofs)], proofs = i, append(proofs, d.proofs[i])
	}
	entry, ok := d.ground(text, found[:len(proofs)], formers...)
	return entry, ok && c.shared(proofs...) >= leastShared && 2*c.shared(proofs...) >= len(c.words)
}

// leastShared is the fewest words in common that are not taken for chance.
const leastShared = 3

// isAbout reports whether the proof has several of the assertion's words besides its anchors.
func (c assertion) isAbout(p proof) bool {
	p.words = maps.Clone(p.words)
	for _, anchor := range c.anchors {
		for word := range wordsOf(anchor) {
			delete(p.words, word)
		}
	}
	return c.shared(p) >= leastShared-1
}

func (d *draft) sameSession(i, j int) bool {
	a, b := d.items[i].row, d.items[j].row
	return a != nil && b != nil && a.Session == b.Session
}

// search adds to cited the few items that cover most of an assertion, the best first.
// After the first, a row must bring an anchor or two words that are still missing,
// since any long row has one by chance.
func (d *draft) search(text string, c assertion, cited []int) []int {
	const most, anchorWorth = 4, 3
	found := lists.Map(cited, func(i int) proof { return d.proofs[i] })
	for range most {
		best, bestGain := -1, 0
		if len(cited) > 0 && len(d.Input.Rows) > 0 {
			bestGain = 1
		}
		for i, p := range d.proofs {
			if !d.items[i].mayProve(d.Question, text) {
				continue
			}
			gain := c.shared(append(found, p)...) - c.shared(found...)
			for _, anchor := range c.anchors {
				if p.has(anchor) && !slices.ContainsFunc(found, func(f proof) bool { return f.has(anchor) }) {
					gain += anchorWorth
				}
			}
			// Of equals, the shortest is the most to the point.
			if gain > bestGain || gain == bestGain && best >= 0 && len(p.text) < len(d.proofs[best].text) {
				best, bestGain = i, gain
			}
		}
		if best < 0 {
			break
		}
		cited, found = append(cited, best), append(found, d.proofs[best])
	}
	return cited
}
