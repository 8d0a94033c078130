package replica

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// content is what a file holds: its format, and the fields of its kind.
type content struct {
	Format  int      `json:"mem_sync"`
	Project Identity `json:"project,omitzero"`
	// Erased, Marks and Sessions are the rows, the texts and the sessions that are forgotten.
	Erased      []memory.SHA      `json:"erased,omitempty"`
	Marks       []log.Mark        `json:"marks,omitempty"`
	Sessions    []log.SessionMark `json:"sessions,omitempty"`
	Corrections []correction      `json:"corrections,omitempty"`
	Rows        []memory.Row      `json:"rows,omitempty"`
}

// correction is a correction as it travels. One whose entry was erased travels
// without it, and that is how the others learn to erase theirs.
type correction struct {
	// Key is that of its run.
	Key  memory.SHA         `json:"key"`
	Kind log.CorrectionKind `json:"kind"`
	log.Correction
	Entry memory.Entry `json:"entry,omitzero"`
}

// portable returns a correction of the log in the form that travels.
func portable(key memory.SHA, c log.Correction) correction {
	c.Rows = 0 // a number that only this machine knows
	c.Entry.Text = redact.Text(c.Entry.Text)
	return correction{key, c.Kind, c, c.Entry}
}

func (c correction) logged() *log.Correction {
	c.Correction.Kind, c.Correction.Entry = c.Kind, c.Entry
	return &c.Correction
}

func (c correction) bare() correction {
	c.Entry = memory.Entry{}
	return c
}

func (c correction) hasEntry() bool { return c.Entry.Text != "" }

// valid reports whether a store would take all of the content.
func (c content) valid() bool {
	return c.Format == format && (c.Project.Name == "" || log.CheckName(strings.TrimPrefix(c.Project.Name, "_")) == nil) &&
		!slices.ContainsFunc(c.Rows, func(row memory.Row) bool { return log.Check(log.Record{Row: &row}) != nil || row.Sum() != row.SHA }) &&
		!slices.ContainsFunc(c.Corrections, func(c correction) bool { return log.Check(log.Record{Correction: c.logged()}) != nil })
}

// item names a row, a correction, or a thing that is forgotten. It is the start of a sha.
type item uint64

// items is a set of items.
type items map[item]bool

func itemOf(sha memory.SHA) item {
	n, _ := strconv.ParseUint(string(sha[:min(len(sha), 16)]), 16, 64) // only a sha of ours gets this far
	return item(n)
}

// rowItem differs for a row that closes its turn and the same row that does not. A
// machine that read a transcript in mid-turn has the first, where another has the second.
func rowItem(sha memory.SHA, closing bool) item {
	if closing {
		return itemOf(sha) ^ 1
	}
	return itemOf(sha)
}

// addRow adds a row to the set, whether it closes its turn or not.
func (s items) addRow(sha memory.SHA) { s.add(rowItem(sha, false), rowItem(sha, true)) }

func erasureItem(row memory.SHA) item { return itemOf(memory.Digest("erased", string(row))) }

func markItem(mark log.Mark) item { return itemOf(mark.Digest) }

func sessionItem(mark log.SessionMark) item {
	return itemOf(memory.Digest(string(mark.Digest), mark.Until.UTC().String()))
}

// item differs for the correction with its entry and without.
func (c correction) item() item {
	if c.hasEntry() {
		return c.withEntryItem()
	}
	return itemOf(c.logged().ID())
}

func (c correction) withEntryItem() item {
	return itemOf(memory.Digest("entry", string(c.logged().ID())))
}

// add adds another file's items.
func (c *content) add(more content) {
	c.Erased, c.Marks, c.Sessions = append(c.Erased, more.Erased...), append(c.Marks, more.Marks...), append(c.Sessions, more.Sessions...)
	c.Corrections, c.Rows = append(c.Corrections, more.Corrections...), append(c.Rows, more.Rows...)
}

// forgottenOutside returns those of the content's forgotten things that are not in the set, and adds them to it.
func (c content) forgottenOutside(s items) content {
	return content{Erased: lacking(s, c.Erased, erasureItem), Marks: lacking(s, c.Marks, markItem), Sessions: lacking(s, c.Sessions, sessionItem)}
}

func (c content) items() []item {
	return slices.Concat(
		lists.Map(c.Erased, erasureItem), lists.Map(c.Marks, markItem), lists.Map(c.Sessions, sessionItem),
		lists.Map(c.Corrections, correction.item),
		lists.Map(c.Rows, func(row memory.Row) item { return rowItem(row.SHA, row.Closing) }))
}

func (s items) add(all ...item) {
	for _, one := range all {
		s[one] = true
	}
}

// lacking returns those of the values whose items are not in the set, each once, and adds them to it.
func lacking[T any](s items, values []T, itemOf func(T) item) (rest []T) {
	for _, value := range values {
		if one := itemOf(value); !s[one] {
			s[one], rest = true, append(rest, value)
		}
	}
	return rest
}
