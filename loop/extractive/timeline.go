package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	keptEvents   = 200
	longestEvent = 150
)

// timeline finds what was done when: each commit and approved plan, and for a
// session that edited files without either, what it was asked to do.
type timeline struct {
	// Events is in order of time.
	Events  []event
	Threads threads[errand]
}

type event struct {
	Text string
	// Asked marks a request, which gives way to its session's commits.
	Asked bool `json:",omitempty"`
	support
}

// errand is the state of a session.
type errand struct {
	// Request is the last one that could name the work, until the agent acts on it.
	Request *event `json:",omitempty"`
	// Listed says whether the session has an event.
	Listed bool `json:",omitempty"`
}

func (t *timeline) read(row *memory.Row) {
	switch {
	case row.Role == memory.RoleUser:
		if thread := t.Threads.of(row); !thread.Listed {
			if request := requestIn(row); request != "" {
				thread.Request = &event{Text: request, Asked: true, support: supportOf(row)}
			}
		}
	case row.Role == memory.RolePlan:
		t.record(planTitle(prose.Paragraphs(row.Text)), row)
	case row.Role == memory.RoleCall && row.Action == memory.ActionEdit:
		if thread := t.Threads.of(row); !thread.Listed && thread.Request != nil {
			thread.Request.absorb(supportOf(row))
			t.insert(*thread.Request)
			*thread = errand{Listed: true}
		}
	default:
		subject, _, _ := strings.Cut(commitMessage(row), "\n")
		t.record(subject, row)
	}
}

// requestIn returns the first sentence of a user's message that could name a piece of work, or "".
func requestIn(row *memory.Row) string {
	for _, p := range userPassages(row) {
		s := p.Trimmed()
		if len(s.Terms()) > fewestTerms && !s.Dangles() && !strings.HasSuffix(s.Text, ":") && (!s.Asks() || s.Starts(prose.Request)) {
			return shorten(s.Text, longestEvent)
		}
	}
	return ""
}

// record lists a commit or a plan in place of its session's request.
func (t *timeline) record(title string, row *memory.Row) {
	if title == "" {
		return
	}
	e := event{Text: shorten(title, longestEvent), support: supportOf(row)}
	*t.Threads.of(row) = errand{Listed: true}
	t.Events = slices.DeleteFunc(t.Events, func(old event) bool { return old.Asked && old.Recent[0] == e.Recent[0] })
	t.insert(e)
}

func (t *timeline) insert(e event) {
	if i := slices.IndexFunc(t.Events, func(old event) bool { return old.Text == e.Text }); i >= 0 {
		e.absorb(t.Events[i].support)
		t.Events = slices.Delete(t.Events, i, i+1)
	}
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
