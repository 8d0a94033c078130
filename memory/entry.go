package memory

import (
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
)

// Entry is one line of a memory.
type Entry struct {
	Text string `json:"text"`
	// Date is the time of the latest evidence, and zero if that has none.
	Date time.Time `json:"date,omitzero"`
	// Evidence names the rows that the entry rests on, the best first.
	Evidence []SHA `json:"evidence"`
	// Sessions counts the sessions that bear the entry out, where that is
	// known. It can exceed the evidence, which is a sample.
	Sessions int `json:"sessions,omitempty"`
	// Replaces lists what the entry superseded, the latest first.
	Replaces []Former `json:"replaces,omitempty"`
	// Tentative marks a level 1 entry that is kept to be found, but is not sure
	// enough for the project's memory.
	Tentative bool `json:"tentative,omitempty"`

	// Topic is the query that a level 2 entry came from, and Sources are the
	// ids of the level 1 entries that it was made of.
	Topic   string   `json:"topic,omitempty"`
	Sources []string `json:"sources,omitempty"`
}

// Former is a statement that a later entry superseded.
type Former struct {
	Text string    `json:"text"`
	Date time.Time `json:"date,omitzero"`
	// Row is its best evidence.
	Row SHA `json:"row,omitempty"`
}

// ID returns the entry's short id. It depends on the text alone, so an entry
// keeps its id from run to run and from level 1 to level 2.
func (e Entry) ID() string { return Digest("mem/entry-id/1", e.Text).Short() }

// sum covers every field of the entry.
func (e Entry) sum() SHA {
	formers := lists.Map(e.Replaces, func(f Former) SHA { return Digest(f.Text, stamp(f.Date), string(f.Row)) })
	fields := []string{e.Text, stamp(e.Date), string(DigestOf(e.Evidence)), strconv.Itoa(e.Sessions),
		string(DigestOf(formers)), e.Topic, string(Digest(e.Sources...))}
	if e.Tentative {
		fields = append(fields, "tentative")
	}
	return Digest(fields...)
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// Size returns the number of characters in the entries' texts, which is what a
// budget limits.
func Size(entries []Entry) int {
	size := 0
	for _, entry := range entries {
		size += utf8.RuneCountInString(entry.Text)
	}
	return size
}
