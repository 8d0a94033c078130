// Package render writes memories as Markdown, for people and for agents.
package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// Title returns the heading for a query's entries.
func Title(queryID string) string {
	switch queryID {
	case memory.QueryRules:
		return "Rules"
	case memory.QueryCommands:
		return "Commands"
	case memory.QueryDecisions:
		return "Decisions"
	case memory.QueryPitfalls:
		return "Pitfalls"
	case memory.QueryOpenWork:
		return "Open work"
	case memory.QueryCodeMap:
		return "Code map"
	case memory.QueryTimeline:
		return "Timeline"
	}
	return cmp.Or(queryID, "Other")
}

// Entry returns an entry as a list item, with its id and date, and a newline.
func Entry(entry levels.EntryView) string {
	return "- " + noted(text.Line(entry.Text), entry.ID, day(entry.Date)) + "\n"
}

// Entries returns entries as a list.
func Entries(entries []levels.EntryView) string {
	var b strings.Builder
	for _, entry := range entries {
		b.WriteString(Entry(entry))
	}
	return b.String()
}

// sections returns entries under a heading for each topic, in order of query id.
func sections(entries []levels.EntryView) string {
	entries = slices.Clone(entries)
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
		unpinned := slices.DeleteFunc(slices.Clone(view.Entries), func(entry levels.EntryView) bool {
			return slices.ContainsFunc(view.Pins, func(pin levels.Pin) bool { return pin.ID == entry.ID })
		})
		fmt.Fprintf(&b, "# Memory of %s\n%s%s", project, pinned(view.Pins), sections(unpinned))
	} else {
		b.WriteString(answer(project, view))
	}
	if len(view.Entries)+len(view.Pins) == 0 {
		b.WriteString("\nNothing yet.\n")
	}
	return b.String()
}

func pinned(pins []levels.Pin) string {
	var b strings.Builder
	for i, pin := range pins {
		if i == 0 {
			b.WriteString("\n## Pinned\n\n")
		}
		b.WriteString(Pin(pin))
	}
	return b.String()
}

func answer(project string, view levels.View) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s: %s\n\n%s\n", project, Title(*view.QueryID), text.Line(view.Question))
	entries := slices.Clone(view.Entries)
	if *view.QueryID == memory.QueryTimeline {
		slices.SortStableFunc(entries, func(a, b levels.EntryView) int { return b.Date.Compare(a.Date) })
	}
	var sure, lessSure []levels.EntryView
	for _, entry := range entries {
		if entry.Tentative {
			lessSure = append(lessSure, entry)
		} else {
			sure = append(sure, entry)
		}
	}
	if len(sure) > 0 {
		b.WriteString("\n" + Entries(sure))
	}
	if len(lessSure) > 0 {
		b.WriteString("\n## Less sure\n\nA search finds these, but no brief has them. `mem pin ID` keeps one.\n\n" + Entries(lessSure))
	}
	return b.String()
}
