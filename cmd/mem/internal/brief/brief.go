// Package brief writes what an agent is told as a session starts: the part of a
// project's memory that is true today, in a size that hosts pass on whole.
package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/own"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

// DefaultBytes is below the smallest size at which a host cuts a hook's output.
const DefaultBytes = 9500

// HandoverWaits is what a brief says of a pending handover that it does not give.
const HandoverWaits = "A handover is waiting: `mem handover load`."

// Material is what a brief is made of. [Gather] fills in what the store has.
type Material struct {
	Project string
	// Pins are in the order that they were made.
	Pins []levels.Pin
	// Entries are those that are true today, the best of each topic first.
	Entries []levels.EntryView
	// LeftOut are those that are not.
	LeftOut []Omission
	// NotShown are the ids of the queries whose memories are not in Entries, or not all.
	NotShown []string
	// Pointers are lines that say where there is more, such as the latest session.
	Pointers []string
	Handover string

	// Contract and Summary are set for a session that was just compacted.
	Contract string
	Summary  []compact.Part
}

// Omission is an entry that a brief does not have.
type Omission struct {
	// ID is empty for a line of a summary.
	ID     string `json:"id,omitempty"`
	Text   string `json:"text"`
	Reason Reason `json:"reason"`
}

// Brief is the text for an agent, and an account of it.
type Brief struct {
	// Text is marked as mem's own. It is empty when there is nothing to say.
	Text     string     `json:"text"`
	LeftOut  []Omission `json:"left_out"`
	NotShown []string   `json:"not_shown"`
	// Handover says that the text has the pending handover in it.
	Handover bool `json:"handover"`
}

// What stays when not all can, from first to last. Within the last two, the
// sections take turns.
const (
	rankContract = iota
	rankPin
	rankInstruction
	rankPointer
	rankHandover
	rankEntry
	rankNarrative = rankEntry + 12
)

// Write lays the material out in at most limit bytes. Zero means [DefaultBytes].
func (m Material) Write(limit int) Brief {
	brief := Brief{LeftOut: append([]Omission{}, m.LeftOut...), NotShown: append([]string{}, m.NotShown...)}
	contract := &item{text: strings.TrimSuffix(m.Contract, "\n"), rank: rankContract}
	handover := &item{text: text.Printable(strings.TrimSpace(m.Handover)), rank: rankHandover}
	waiting := func() (lines string) {
		if contract.text != "" && !contract.kept {
			lines += "The contract is too long to quote: `mem contract show`.\n"
		}
		if handover.text != "" && !handover.kept {
			lines += HandoverWaits + "\n"
		}
		return lines
	}
	p := m.layOut(contract, handover)
	if len(p.sections) == 0 {
		return brief
	}
	title := "# Memory of " + m.Project + "\n"
	// The closing lines are given room for their longest form.
	longest := waiting() + account(append(slices.Clone(m.LeftOut), slices.Repeat([]Omission{{Reason: NoRoom}}, p.items())...))
	for _, cut := range p.fit(cmp.Or(limit, DefaultBytes) - size(own.Wrap(title+longest)+"\n\n")) {
		if cut.omission.Text != "" {
			cut.omission.Reason = NoRoom
			brief.LeftOut = append(brief.LeftOut, cut.omission)
		}
	}
	brief.Handover = handover.kept
	brief.Text = own.Wrap(title+p.String()+waiting()+account(brief.LeftOut)) + "\n"
	return brief
}

func (m Material) layOut(contract, handover *item) *page {
	p := &page{}
	if contract.text != "" {
		p.add("", contract)
	}
	for i, pin := range m.Pins {
		// Of pins, the newest are the last to go.
		p.add("Pinned by the user", &item{text: line(render.Pin(pin)), rank: rankPin, within: -i, omission: Omission{ID: pin.ID, Text: pin.Text}})
	}
	m.addSummary(p, true)
	m.addEntries(p)
	if handover.text != "" {
		p.add("", handover)
	}
	m.addSummary(p, false)

	var pointers []string
	for _, pointer := range m.Pointers {
		pointers = append(pointers, line(text.Line(pointer)))
	}
	if len(m.NotShown) > 0 && (len(p.sections) > 0 || len(pointers) > 0) {
		pointers = append(pointers, "Memories not shown: "+strings.Join(m.NotShown, ", ")+" (`mem show NAME`).")
	}
	if len(m.Entries) > 0 {
		pointers = append(pointers, "Entries are from earlier sessions. `mem why ID` gives an entry's evidence, and `mem search TEXT` finds more.")
	}
	p.addGroup(rankPointer, pointers)
	return p
}

func (m Material) addEntries(p *page) {
	entries := slices.Clone(m.Entries)
	slices.SortStableFunc(entries, func(a, b levels.EntryView) int { return cmp.Compare(a.Topic, b.Topic) })
	place := map[string]int{}
	for _, entry := range entries {
		rank := rankEntry + place[entry.Topic]
		if place[entry.Topic]++; entry.Topic == memory.QueryRules {
			// A rule is the user's own word, and so outlasts the others.
			rank = rankEntry + place[entry.Topic]/3
		}
		p.add(render.Title(entry.Topic), &item{
			text: line(render.Entry(entry)), rank: rank, omission: Omission{ID: entry.ID, Text: entry.Text},
		})
	}
}

// addSummary adds the parts of the summary that are in the user's words, or the others.
func (m Material) addSummary(p *page, fromUser bool) {
	for _, part := range m.Summary {
		if part.FromUser != fromUser {
			continue
		}
		for i, said := range part.Items {
			if slices.ContainsFunc(m.Pins, func(pin levels.Pin) bool { return said == "- "+pin.Text }) {
				continue
			}
			it := &item{text: line(said), rank: rankNarrative + i, omission: Omission{Text: said}}
			if fromUser {
				it.rank, it.within = rankInstruction, i
			}
			p.add(strings.TrimSuffix("This session: "+part.Heading, ": "), it)
		}
	}
}

func line(s string) string { return text.Printable(strings.TrimSuffix(s, "\n")) }

// account says how much was left out, and why.
func account(leftOut []Omission) string {
	var counts []string
	for _, reason := range [...]struct {
		Reason
		words string
	}{
		{NoRoom, "for lack of room"}, {AlreadyStated, "already in the instruction files"}, {MissingFile, "about files that are gone"},
		{Stale, "open but untouched for 30 days"}, {OtherBranch, "from unmerged branches"},
	} {
		if n := len(slices.DeleteFunc(slices.Clone(leftOut), func(o Omission) bool { return o.Reason != reason.Reason })); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", reason.words))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return fmt.Sprintf("Left out %s: %s (`mem show`).\n", text.Count(len(leftOut), "entry"), strings.Join(counts, ", "))
}
