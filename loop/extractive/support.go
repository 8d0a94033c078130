package extractive

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/steady"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

const (
	// evidenceRows is the size of the sample of rows that an entry cites.
	evidenceRows = 4
	// recentSessions is how many sessions a line remembers, so as to count each once.
	recentSessions = 16
)

// support is the evidence for a line.
type support struct {
	// Rows starts with the row that is quoted, and includes the latest.
	Rows []memory.SHA
	// Last is the time of the latest row.
	Last time.Time `json:",omitzero"`
	// Sessions counts the sessions that bear the line out, and Recent lists the last of them.
	Sessions int
	Recent   []ledger.SessionID
}

func supportOf(row *memory.Row) support {
	return support{Rows: []memory.SHA{cloneSHA(row.SHA)}, Last: row.Time, Sessions: 1, Recent: []ledger.SessionID{ledger.SessionOf(row)}}
}

// cloneSHA lets go of the buffer that the row was read into.
func cloneSHA(sha memory.SHA) memory.SHA { return memory.SHA(strings.Clone(string(sha))) }

// absorb adds other evidence for the same line.
func (s *support) absorb(other support) {
	s.Sessions += other.Sessions
	for _, id := range other.Recent {
		if slices.Contains(s.Recent, id) {
			s.Sessions--
		} else {
			s.Recent = lastOf(append(s.Recent, id), recentSessions)
		}
	}
	later := !other.Last.Before(s.Last)
	if later {
		s.Last = other.Last
	}
	for _, sha := range other.Rows {
		switch {
		case slices.Contains(s.Rows, sha):
		case len(s.Rows) < evidenceRows && (later || len(s.Rows) < 2):
			s.Rows = append(s.Rows, sha)
		case len(s.Rows) < evidenceRows:
			s.Rows = slices.Insert(s.Rows, 1, sha)
		case later:
			s.Rows = append(slices.Delete(s.Rows, 1, 2), sha)
		}
	}
}

// lead adds other evidence and puts it first, for a line that now quotes it.
func (s *support) lead(other support) {
	other.absorb(*s)
	*s = other
}

// repetition is what being said in several sessions multiplies a line's worth
// by: 1 for one session, 2 for two, 3 for four.
func (s *support) repetition() float64 { return 1 + steady.Log2(float64(max(1, s.Sessions))) }

// freshness falls from 1 towards 0 as the line ages, and is one half after halfLife.
// Age is counted from the newest row read, never from a clock.
func (s *support) freshness(now time.Time, halfLife time.Duration) float64 {
	if realTime(s.Last).IsZero() {
		return 0.5
	}
	return 1 / (1 + max(0, now.Sub(s.Last).Hours())/halfLife.Hours())
}

func (s *support) entry(text string) memory.Entry {
	return memory.Entry{Text: text, Date: realTime(s.Last), Evidence: slices.Clone(s.Rows), Sessions: s.Sessions}
}

const day = 24 * time.Hour

// standInTime orders the rows that have no time by when they were read, before all that have one.
func standInTime(n int64) time.Time { return time.Time{}.Add(time.Duration(n)) }

// realTime returns t, or zero if it is a stand-in.
func realTime(t time.Time) time.Time {
	if t.Year() == 1 {
		return time.Time{}
	}
	return t
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// lastOf returns the last n elements of s.
func lastOf[T any](s []T, n int) []T { return s[max(0, len(s)-n):] }

// withoutWeakest removes the element that would come last in the given order.
func withoutWeakest[T comparable](s []T, order func(a, b T) int) []T {
	i := slices.Index(s, slices.MaxFunc(s, order))
	return slices.Delete(s, i, i+1)
}

// fill returns the first entries, up to the one that fills room characters.
func fill(entries []memory.Entry, room int) []memory.Entry {
	for i, entry := range entries {
		if room -= utf8.RuneCountInString(entry.Text); room <= 0 {
			return entries[:i+1]
		}
	}
	return entries
}

// shorten returns s on one line of at most limit characters, sharing no memory with s.
func shorten(s string, limit int) string { return strings.Clone(text.Shorten(text.Line(s), limit)) }

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}
