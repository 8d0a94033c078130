package extractive

import (
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
)

const keptEvents = 200

// timeline finds what was done when: each commit, and for each day of a session
// without commits, the largest piece of work.
type timeline struct {
	// Events is in order of time.
	Events  []event
	Errands errands
}

type event struct {
	Text string
	// Edits is the size of a piece of work, and zero for a commit.
	Edits int `json:",omitempty"`
	support
}

func (t *timeline) read(row *memory.Row) {
	done, ok := t.Errands.read(row)
	if !ok || done.Title == "" {
		return
	}
	e := event{Text: done.Title, support: supportOf(row)}
	e.Rows = lists.AppendNew([]memory.SHA{done.TitleRow}, e.Rows...)
	if !done.Committed {
		e.Edits = done.size()
		if slices.ContainsFunc(t.Events, func(old event) bool { return old.sharesDay(e) && (old.Edits == 0 || old.Edits >= e.Edits) }) {
			return
		}
	}
	t.record(e)
}

func (e event) sharesDay(other event) bool {
	return e.Recent[0] == other.Recent[0] && e.Last.Truncate(day).Equal(other.Last.Truncate(day))
}

// record lists an event in place of any lesser work of its session and day.
func (t *timeline) record(e event) {
	t.Events = slices.DeleteFunc(t.Events, func(old event) bool {
		if old.Text == e.Text {
			e.absorb(old.support)
		}
		return old.Text == e.Text || old.Edits > 0 && old.sharesDay(e)
	})
	at := len(t.Events)
	for at > 0 && t.Events[at-1].Last.After(e.Last) {
		at--
	}
	t.Events = lastOf(slices.Insert(t.Events, at, e), keptEvents)
}

func (t *timeline) entries(room int) []memory.Entry {
	var entries []memory.Entry
	for _, e := range slices.Backward(t.Events) {
		entries = append(entries, e.entry(e.Text))
	}
	return fill(entries, room)
}
