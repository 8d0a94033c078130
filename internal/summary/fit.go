package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/memory"
)

// headingChars is what a heading costs besides its text.
const headingChars = len("## \n\n")

// Fit returns the entries, some of them shortened, that are most worth a budget
// of characters. Their sections, as text, are within it.
func Fit(entries []memory.Entry, budget int) []memory.Entry {
	entries = structured(entries)
	f := fitting{entries: distinct(entries, budget)}
	f.pieces, f.live = schedule(f.entries, budget), liveFrom(f.entries)
	for room := budget; room > 0; {
		kept := f.fill(room)
		if len(kept) == 0 {
			break
		}
		over := size(kept) - budget
		if over <= 0 {
			return kept
		}
		room -= over
	}
	return lastAsked(entries, budget)
}

// fitting chooses among the pieces of some entries.
type fitting struct {
	entries []memory.Entry
	pieces  [][]*piece
	// live is the place of the latest request.
	live int
}

// fill takes pieces as they fall due, while they fit the room, and returns the entries that they make.
func (f fitting) fill(room int) []memory.Entry {
	queue := slices.Concat(f.pieces...)
	for _, p := range queue {
		p.taken = false
	}
	slices.SortStableFunc(queue, func(a, b *piece) int { return cmp.Compare(a.due, b.due) })
	headed, full := map[string]bool{}, map[int]bool{}
	var quoted []*piece // the sentences taken, each of which the message that it is from can replace
	for _, p := range queue {
		e := f.entries[p.entry]
		if p.taken || full[p.entry] || f.needless(p) {
			continue
		}
		heading, cost := headingOf(e.Topic, p.entry >= f.live), 0
		if !headed[heading] {
			cost += len(heading) + headingChars
		}
		for q := p; q != nil && !q.taken; q = q.under {
			cost += q.cost()
		}
		if full[p.entry] = cost > room; full[p.entry] {
			continue
		}
		headed[heading], room = true, room-cost
		for q := p; q != nil; q = q.under {
			q.taken = true
		}
		if isStatement(e) {
			quoted = append(quoted, p)
		}
		for _, q := range quoted {
			if q.taken && !isStatement(e) && e.Topic != topicRule && strings.Contains(p.text, q.text) {
				q.taken, room = false, room+q.cost()
			}
		}
	}

	var kept []memory.Entry
	for i, e := range f.entries {
		if e.Text = joined(f.pieces[i]); e.Text != "" {
			kept = append(kept, e)
		}
	}
	return kept
}

// cost is about what a piece adds to a summary's length.
func (p *piece) cost() int { return length(p.text) + len(replyIndent) + 1 }

// needless reports whether a piece would say nothing, given those taken.
func (f fitting) needless(p *piece) bool {
	shows := func(q *piece) bool { return q.taken && strings.Contains(q.text, p.text) }
	switch e := f.entries[p.entry]; {
	case e.Topic == topicOutcome: // without its request
		for i := p.entry - 1; i >= 0; i-- {
			if fromUser(f.entries[i]) {
				return !slices.ContainsFunc(f.pieces[i], func(q *piece) bool { return q.taken })
			}
		}
	case isStatement(e), e.Topic == topicFollowUp && p.entry < f.live && isOnlyRules(e.Text): // beside a text that has it
		return slices.ContainsFunc(f.pieces, func(pieces []*piece) bool { return slices.ContainsFunc(pieces, shows) })
	}
	return false
}

// lastAsked returns what a budget too small for any heading can still say: the
// start of the latest request, as prose.
func lastAsked(entries []memory.Entry, budget int) []memory.Entry {
	const label = "Last asked: "
	for _, e := range slices.Backward(entries) {
		if e.Topic == topicRequest || e.Topic == topicNote && strings.HasPrefix(e.Text, label) {
			e.Topic, e.Text = "", excerpt(label+strings.TrimPrefix(oneLine(e.Text), label), budget)
			if size([]memory.Entry{e}) > budget {
				return nil
			}
			return []memory.Entry{e}
		}
	}
	return nil
}

// Within is like Fit, but leaves alone entries that are within the budget already.
func Within(entries []memory.Entry, budget int) []memory.Entry {
	if size(entries) > budget {
		return Fit(entries, budget)
	}
	return entries
}

// Edit returns the entries with each text passed through edit. One that is left
// empty is dropped, and so is the reply to it.
func Edit(entries []memory.Entry, edit func(string) string) []memory.Entry {
	var edited []memory.Entry
	orphaned := false
	for _, e := range entries {
		if e.Text = edit(e.Text); e.Text != "" && (e.Topic != topicOutcome || !orphaned) {
			edited = append(edited, e)
		}
		if fromUser(e) {
			orphaned = e.Text == ""
		}
	}
	return edited
}

// size is the length of a summary as text, whichever way it is shown.
func size(entries []memory.Entry) int {
	return max(length(Join(Sections(entries, false))), length(Join(Sections(entries, true))), memory.Size(entries))
}
