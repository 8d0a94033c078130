package extractive

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// share returns a topic's claim on the budget, relative to the others. What a
// topic cannot fill goes to the rest.
func share(topic string) float64 {
	switch topic {
	case memory.QueryRules, memory.QueryDecisions:
		return 6
	case memory.QueryPitfalls:
		return 4
	case memory.QueryCommands, memory.QueryOpenWork:
		return 2
	case memory.QueryCodeMap, memory.QueryTimeline:
		return 1
	}
	return 4 // a user's own query
}

// merger makes one memory of several. It keeps every entry that the run has
// seen, and shares the budget out anew at each turn, so an early topic gives
// way to later ones and no room is held for a topic that turns out empty.
type merger struct {
	lines []line
}

type line struct {
	memory.Entry
	meaning prose.Meaning
}

func (m *merger) step(req loop.Request) (entries []memory.Entry, enough bool) {
	if !m.holds(req.Entries) {
		m.lines = nil
		for _, entry := range req.Entries {
			m.add(entry)
		}
	}
	for _, input := range req.Input.Memories {
		for _, entry := range input.Entries {
			if entry.Tentative {
				continue
			}
			if input.Level < memory.L2 {
				entry.Topic, entry.Sources = input.Question.ID, []string{entry.ID()}
			}
			m.add(entry)
		}
	}
	needs := req.Question.Needs
	return m.interleave(), !slices.ContainsFunc(req.Input.Upcoming, func(q memory.Question) bool {
		return len(needs) == 0 || slices.Contains(needs, q.ID)
	})
}

// holds reports whether the entries came from this merger, and so whether the turn continues its run.
func (m *merger) holds(entries []memory.Entry) bool {
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry memory.Entry) bool {
		return !slices.ContainsFunc(m.lines, func(l line) bool { return l.Text == entry.Text })
	})
}

// add takes in an entry, unless a line already says the same.
func (m *merger) add(entry memory.Entry) {
	added := line{entry, prose.Parse(entry.Text).Meaning()}
	for i := range m.lines {
		old := &m.lines[i]
		if old.Text == entry.Text || old.Topic != entry.Topic && isProse(old.Topic) && isProse(entry.Topic) && old.meaning.Restates(&added.meaning) {
			old.Sources = lists.AppendNew(slices.Clip(old.Sources), entry.Sources...)
			old.Evidence = lists.AppendNew(slices.Clip(old.Evidence), entry.Evidence...)
			old.Date, old.Sessions = latest(old.Date, entry.Date), max(old.Sessions, entry.Sessions)
			return
		}
	}
	m.lines = append(m.lines, added)
}

// isProse reports whether a topic's entries are sentences. A command or a file is not repeated by a sentence that names it.
func isProse(topic string) bool { return topic != memory.QueryCommands && topic != memory.QueryCodeMap }

// interleave orders the lines so that wherever the list is cut, each topic has
// its share of what is left: weighted fair queueing, by characters.
func (m *merger) interleave() []memory.Entry {
	type slot struct {
		memory.Entry
		due float64
	}
	used := map[string]float64{}
	slots := make([]slot, len(m.lines))
	for i, l := range m.lines {
		slots[i] = slot{l.Entry, used[l.Topic]}
		used[l.Topic] += float64(utf8.RuneCountInString(l.Text)) / share(l.Topic)
	}
	slices.SortStableFunc(slots, func(a, b slot) int { return cmp.Compare(a.due, b.due) })
	entries := make([]memory.Entry, len(slots))
	for i, s := range slots {
		entries[i] = s.Entry
	}
	return entries
}
