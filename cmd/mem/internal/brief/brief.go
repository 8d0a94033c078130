// Package brief writes what an agent is told as a session starts: the part of a
// project's memory that is true today, in a size that hosts pass on whole.
package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
)

// DefaultBytes is below the smallest size at which a host cuts a hook's output.
const DefaultBytes = 9500

// Title starts a brief, and the project's name follows it.
const Title = "# Memory of "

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
	// Command is how the shell runs mem for this project, if not as plain "mem".
	Command string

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

// Write lays the material out in at most limit bytes. Zero means the default.
func (m Material) Write(limit int) Brief {
	brief := Brief{LeftOut: append([]Omission{}, m.LeftOut...), NotShown: append([]string{}, m.NotShown...)}
	p := m.layOut()
	if len(p.sections) == 0 {
		return brief
	}
	title := Title + m.Project + "\n"
	// The closing lines are given room for their longest form.
	longest := p.unquoted() + account(append(slices.Clone(m.LeftOut), slices.Repeat([]Omission{{Reason: NoRoom}}, p.items())...))
	for _, cut := range p.fit(cmp.Or(limit, DefaultBytes) - size(marker.Wrap(title+"\n"+longest)+"\n\n")) {
		if cut.omission.Text != "" {
			cut.omission.Reason = NoRoom
			brief.LeftOut = append(brief.LeftOut, cut.omission)
		}
	}
	brief.Handover = p.handover.kept
	brief.Text = marker.Wrap(strings.TrimRight(title+p.String()+"\n"+p.unquoted()+account(brief.LeftOut), "\n")) + "\n"
	return brief
}

// account says how much was left out, and why.
func account(leftOut []Omission) string {
	var counts []string
	for _, reason := range [...]struct {
		Reason
		words string
	}{
		{NoRoom, "for lack of room"}, {AlreadyStated, "already in the instruction files"}, {MissingFile, "about files that are gone"},
		{MissingName, "about code that is gone"}, {Stale, "open but untouched for 30 days"}, {OtherBranch, "from unmerged branches"},
	} {
		if n := len(lists.Filter(leftOut, func(o Omission) bool { return o.Reason == reason.Reason })); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", reason.words))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return fmt.Sprintf("Left out %s: %s (`mem show`).\n", text.Count(len(leftOut), "entry"), strings.Join(counts, ", "))
}
