package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// What stays when not all can, from first to last. Within a rank the sections
// take turns, so that a long one cannot crowd out the others.
const (
	rankContract = iota
	// rankOwn is for the pins and the user's instructions, and from its turn
	// pointersTurn on for the lines that say where there is more.
	rankOwn
	rankHandover
	// rankMemory is for the entries, and from its turn narrativeTurn on for the
	// rest of a session's summary.
	rankMemory

	pointersTurn, narrativeTurn = 10, 12
)

// layout is a page, and those of its items whose absence must be named.
type layout struct {
	page
	contract, handover *item
	pins               []*item
	// said has the statements on the page, so that none is there twice.
	said map[string]bool
}

func (m Material) layOut() *layout {
	l := &layout{
		contract: &item{text: strings.TrimSuffix(m.Contract, "\n"), rank: rankContract},
		handover: &item{text: text.Printable(strings.TrimSpace(m.Handover)), rank: rankHandover},
		said:     map[string]bool{},
	}
	for _, pin := range m.Pins {
		l.said[pin.Text] = true
	}
	l.addGroup(l.contract)
	l.addSummary(m, true)
	for i, pin := range m.Pins {
		// The newest are the last to go.
		it := &item{text: line(render.Pin(pin)), rank: rankOwn, turn: len(m.Pins) - 1 - i, omission: Omission{ID: pin.ID, Text: pin.Text}}
		l.pins = append(l.pins, it)
		l.add("Pinned by the user", it)
	}
	l.addEntries(m.Entries)
	l.addGroup(l.handover)
	l.addSummary(m, false)
	l.addPointers(m)
	return l
}

// isNew reports whether a statement is not on the page yet, and takes it to be from now on.
func (l *layout) isNew(statement string) bool {
	said := l.said[statement]
	l.said[statement] = true
	return !said
}

func (l *layout) addEntries(entries []levels.EntryView) {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b levels.EntryView) int { return cmp.Compare(a.Topic, b.Topic) })
	place := map[string]int{}
	for _, entry := range entries {
		if !l.isNew(entry.Text) {
			continue
		}
		turn := place[entry.Topic]
		if place[entry.Topic]++; entry.Topic == memory.QueryRules {
			// A rule is the user's own word, and so outlasts the others.
			turn = place[entry.Topic] / 3
		}
		l.add(render.Title(entry.Topic), &item{
			text: line(render.Entry(entry)), rank: rankMemory, turn: turn, omission: Omission{ID: entry.ID, Text: entry.Text},
		})
	}
}

// addSummary adds the parts of the summary that are in the user's words, or the others.
func (l *layout) addSummary(m Material, fromUser bool) {
	for _, part := range m.Summary {
		for i, said := range part.Items {
			if part.FromUser != fromUser || !l.isNew(strings.TrimPrefix(said, "- ")) {
				continue
			}
			it := &item{text: line(said), rank: rankMemory, turn: narrativeTurn + i, omission: Omission{Text: said}}
			if fromUser {
				it.rank, it.turn = rankOwn, i
			}
			l.add(strings.TrimSuffix("This session: "+part.Heading, ": "), it)
		}
	}
}

func (l *layout) addPointers(m Material) {
	lines := slices.Clone(m.Pointers)
	if len(m.NotShown) > 0 && (len(l.sections) > 0 || len(lines) > 0) {
		lines = append(lines, "Memories not shown: "+strings.Join(m.NotShown, ", ")+" (`mem show NAME`).")
	}
	if m.Command != "" && (len(l.sections) > 0 || len(lines) > 0) {
		lines = append(lines, "In this session, run `mem` as `"+m.Command+"`.")
	}
	items := lists.Map(lines, func(pointer string) *item {
		return &item{text: line(text.Line(pointer)), rank: rankOwn, turn: pointersTurn}
	})
	if len(m.Entries) > 0 {
		// This is of no use without some entries.
		const hint = "Entries are from earlier sessions. `mem why ID` gives an entry's evidence, and `mem search TEXT` finds more."
		items = append(items, &item{text: hint, rank: rankMemory, turn: 1})
	}
	l.addGroup(items...)
}

// unquoted says where to find the contract, the handover and the pins that were not kept.
func (l *layout) unquoted() (lines string) {
	if l.contract.text != "" && !l.contract.kept {
		lines += "The contract is too long to quote: `mem contract show`.\n"
	}
	if l.handover.text != "" && !l.handover.kept {
		lines += HandoverWaits + "\n"
	}
	if cut := len(slices.DeleteFunc(slices.Clone(l.pins), func(pin *item) bool { return pin.kept })); cut > 0 {
		lines += fmt.Sprintf("%s did not fit: `mem pin`.\n", text.Count(cut, "pin"))
	}
	return lines
}

func line(s string) string { return text.Printable(strings.TrimSuffix(s, "\n")) }
