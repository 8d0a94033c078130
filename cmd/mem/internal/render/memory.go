// Package render writes memories as Markdown, for people and for agents.
package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

var titles = map[string]string{
	memory.QueryRules:     "Rules",
	memory.QueryCommands:  "Commands",
	memory.QueryDecisions: "Decisions",
	memory.QueryPitfalls:  "Pitfalls",
	memory.QueryOpenWork:  "Open work",
	memory.QueryCodeMap:   "Code map",
	memory.QueryTimeline:  "Timeline",
}

// Title returns the heading for a query's entries.
func Title(queryID string) string { return cmp.Or(titles[queryID], queryID, "Other") }

// Entry returns an entry as a list item, with its id and date, and a newline.
func Entry(entry levels.EntryView) string {
	return "- " + noted(text.Line(entry.Text), entry.ID, day(entry.Date)) + "\n"
}

// Entries returns entries as a list.
func Entries(entries []levels.EntryView) string { return strings.Join(lists.Map(entries, Entry), "") }

// Pins returns pins as a list.
func Pins(pins []levels.Pin) string { return strings.Join(lists.Map(pins, Pin), "") }

// Unpinned returns a copy of the entries of a memory that are not among its pins.
func Unpinned(view levels.View) []levels.EntryView {
	return lists.Filter(view.Entries, func(entry levels.EntryView) bool {
		return !slices.ContainsFunc(view.Pins, func(pin levels.Pin) bool { return pin.ID == entry.ID })
	})
}

// sections returns entries under a heading for each topic, in order of query id. It sorts them in place.
func sections(entries []levels.EntryView) string {
	slices.SortStableFunc(entries, func(a, b levels.EntryView) int {
		// What has no topic goes last.
		return cmp.Compare(cmp.Or(a.Topic, "\xff"), cmp.Or(b.Topic, "\xff"))
	})
	var b strings.Builder
	for i, entry := range entries {
		if i == 0 || entry.Topic != entries[i-1].Topic {
			fmt.Fprintf(&b, "\n## %s\n\n", Title(entry.Topic))
		}
		b.WriteString(Entry(entry))
	}
	return b.String()
}

// Memory returns a whole memory of either level as a document.
func Memory(project string, view levels.View) string {
	var b strings.Builder
	if view.QueryID == nil {
		fmt.Fprintf(&b, "# Memory of %s\n%s%s", project, under("\n## Pinned\n\n", Pins(view.Pins)), sections(Unpinned(view)))
	} else {
		b.WriteString(answer(project, view))
	}
	if len(view.Entries)+len(view.Pins) == 0 {
		b.WriteString("\nNothing yet.\n")
	}
	return b.String()
}

// under returns a list after its heading, or "" if it is empty.
func under(heading, list string) string {
	if list == "" {
		return ""
	}
	return heading + list
}

func answer(project string, view levels.View) string {
	entries := slices.Clone(view.Entries)
	if *view.QueryID == memory.QueryTimeline {
		slices.SortStableFunc(entries, func(a, b levels.EntryView) int { return b.Date.Compare(a.Date) })
	}
	sure := lists.Filter(entries, func(entry levels.EntryView) bool { return !entry.Tentative })
	lessSure := lists.Filter(entries, func(entry levels.EntryView) bool { return entry.Tentative })
	return fmt.Sprintf("# %s: %s\n\n%s\n", project, Title(*view.QueryID), text.Line(view.Question)) +
		under("\n", Entries(sure)) +
		under("\n## Less sure\n\nA search finds these, but no brief has them. `mem pin ID` keeps one.\n\n", Entries(lessSure))
}
