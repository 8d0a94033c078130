package carryover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// A handover is loaded as part of a brief, and has to leave room for the rest.
const (
	handoverChars = 4000
	findingsChars = 1000
	handoverFiles = 20
)

// Notes are what the author of a handover says, besides what the session shows.
type Notes struct {
	Plan, Decisions, Lessons, Open []string
}

// IsZero reports whether there are no notes.
func (n Notes) IsZero() bool { return len(n.Plan)+len(n.Decisions)+len(n.Lessons)+len(n.Open) == 0 }

// Compose returns the text of a handover: the notes, and quotes from a session's rows.
func Compose(notes Notes, rows []memory.Row) string {
	rows = summary.MainThread(rows)
	quoted := map[string][]string{}
	// A summary leaves a decision in the message that holds it, and a handover lists them all.
	for _, section := range slices.Concat(
		summary.Sections(summary.Fit(summary.Read(rows, handoverChars), handoverChars), false),
		summary.Sections(summary.Fit(summary.Findings(rows), findingsChars), false),
	) {
		quoted[section.Heading] = section.Items
	}

	var b strings.Builder
	b.WriteString("# Handover\n")
	section := func(heading string, notes []string, sources ...string) {
		items := lists.Map(notes, func(note string) string { return "- " + strings.ReplaceAll(strings.TrimSpace(note), "\n", "\n  ") })
		for _, source := range sources {
			if len(quoted[source]) > 0 {
				items = slices.Concat(items, []string{"### " + source}, quoted[source])
			}
		}
		if len(items) == 0 {
			items = []string{"None."}
		}
		fmt.Fprintf(&b, "\n## %s\n%s\n", heading, strings.Join(items, "\n"))
	}
	section("Plan", notes.Plan, summary.Earlier, summary.Live, summary.Answered, summary.Plan)
	section("Decisions", notes.Decisions, summary.Decisions)
	section("Lessons", notes.Lessons, summary.Instructions, summary.Commands)
	fmt.Fprintf(&b, "\n## Files\n%s", fileTable(rows))
	section("Open loops", notes.Open, summary.Todo, summary.PutOff, summary.Failures, summary.Progress)
	return text.Printable(b.String())
}

// fileTable lists the changed files, the latest first.
func fileTable(rows []memory.Row) string {
	files, edits := summary.Edits(rows)
	if len(files) == 0 {
		return "None.\n"
	}
	slices.Reverse(files)
	table := "| File | Edits |\n|---|---|\n"
	for _, file := range files[:min(len(files), handoverFiles)] {
		table += fmt.Sprintf("| %s | %d |\n", strings.ReplaceAll(file, "|", `\|`), edits[file])
	}
	if more := len(files) - handoverFiles; more > 0 {
		table += fmt.Sprintf("| and %s | |\n", text.Count(more, "earlier file"))
	}
	return table
}
