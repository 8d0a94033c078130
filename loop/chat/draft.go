package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// Bounds on what an entry carries, so that a node does not grow with age.
const (
	mostEvidence = 8
	mostFormers  = 5
)

// draft is a memory while one reply is applied to it.
type draft struct {
	part
	// lines start as the part's entries. One that is taken out keeps its place
	// with no text, so that the numbers in the reply stay right.
	lines   []line
	proofs  []proof
	dropped int
	// named has the lines in the order that the reply names them, and ranked says
	// that it meant that as their order of worth.
	named  []int
	ranked bool
}

type line struct {
	memory.Entry
	// fresh marks an entry that this reply added or changed.
	fresh bool
}

func newDraft(p part) *draft {
	lines := lists.Map(p.Entries, func(entry memory.Entry) line { return line{Entry: entry} })
	return &draft{part: p, lines: lines, proofs: lists.Map(p.items, item.proof)}
}

// tidy puts a text from outside on one printable line.
func tidy(s string) string { return text.Line(text.Printable(s)) }

// key is equal for texts that differ only by what a round trip through a model does to them.
func key(s string) string { return strings.ToLower(strings.TrimRight(quote(tidy(s)), ".")) }

// find returns the index of the line with the given text, or -1.
func (d *draft) find(text string) int {
	want := key(text)
	return slices.IndexFunc(d.lines, func(l line) bool { return l.Text != "" && key(l.Text) == want })
}

// quoted returns the index of the first item that has the text word for word, or -1.
func (d *draft) quoted(text string) int {
	want := key(text)
	return slices.IndexFunc(d.proofs, func(p proof) bool { return strings.Contains(p.text, want) })
}

// joined returns entry with the support of other added after its own.
func joined(entry, other memory.Entry) memory.Entry {
	if other.Date.After(entry.Date) {
		entry.Date = other.Date
	}
	entry.Evidence = union(entry.Evidence, other.Evidence)
	entry.Sources = union(entry.Sources, other.Sources)
	entry.Sessions = max(entry.Sessions, other.Sessions)
	entry.Topic = cmp.Or(entry.Topic, other.Topic)
	return superseding(entry, other.Replaces...)
}

// union returns the distinct values of both lists in order, up to [mostEvidence].
func union[T comparable](first, second []T) []T {
	all := slices.Clone(first)
	for _, value := range second {
		if len(all) < mostEvidence && !slices.Contains(all, value) {
			all = append(all, value)
		}
	}
	return all
}

// superseding returns entry with the formers added to its history.
func superseding(entry memory.Entry, formers ...memory.Former) memory.Entry {
	history := slices.Clone(entry.Replaces)
	for _, former := range formers {
		if former.Text != entry.Text && !slices.ContainsFunc(history, func(f memory.Former) bool { return f.Text == former.Text }) {
			history = append(history, former)
		}
	}
	slices.SortStableFunc(history, func(a, b memory.Former) int { return b.Date.Compare(a.Date) })
	entry.Replaces = history[:min(len(history), mostFormers)]
	return entry
}

// history returns the entry, and all that it replaced, as formers.
func history(entry memory.Entry) []memory.Former {
	former := memory.Former{Text: entry.Text, Date: entry.Date}
	if len(entry.Evidence) > 0 {
		former.Row = entry.Evidence[0]
	}
	return append([]memory.Former{former}, entry.Replaces...)
}

// add puts in a new entry, or adds its support to the line that says the same.
// It returns the line's index.
func (d *draft) add(entry memory.Entry) int {
	at := d.find(entry.Text)
	if at < 0 {
		d.lines = append(d.lines, line{entry, true})
		return len(d.lines) - 1
	}
	// The first evidence stays the best, and the latest always finds room.
	old := d.lines[at].Entry
	kept := old
	kept.Evidence = old.Evidence[:min(len(old.Evidence), max(mostEvidence-len(entry.Evidence), 1))]
	d.lines[at] = line{joined(joined(kept, entry), old), true}
	return at
}

// replace puts entry in the place of a line, unless the line is the later of the
// two: then entry only joins its history. It returns the index of what stands.
func (d *draft) replace(at int, entry memory.Entry) int {
	old := d.lines[at].Entry
	switch same := d.find(entry.Text); {
	case same == at:
		d.add(entry)
	case !entry.Date.IsZero() && entry.Date.Before(old.Date):
		d.lines[at].Entry = superseding(old, history(entry)...)
	case same >= 0:
		d.add(superseding(entry, history(old)...))
		d.lines[at] = line{}
		return same
	default:
		d.lines[at] = line{superseding(entry, history(old)...), true}
	}
	return at
}
