package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// contextChars is how much is shown of a row that is only context.
const contextChars = 200

// Matches returns the results of a search, two lines each.
func Matches(matches []levels.Match) string {
	if len(matches) == 0 {
		return "Nothing matches.\n"
	}
	items := make([]string, len(matches))
	for i, m := range matches {
		kind := string(m.Role)
		if m.Pinned {
			kind = "pin"
		} else if m.Shared {
			kind = "shared entry"
		} else if m.Level > memory.L0 {
			kind = fmt.Sprintf("L%d entry (%s)", m.Level, Title(m.Topic))
		}
		if m.ReplacedBy != "" {
			kind += " (since replaced by " + m.ReplacedBy + ")"
		}
		items[i] = fields("  ", m.ID, m.Project, kind, day(m.Time), place(m.Source, m.Line)) + "\n    " + m.Quote + "\n"
	}
	return strings.Join(items, "\n")
}

// Answer returns the answer to a question, each entry with the place of its evidence.
func Answer(answer levels.Answer) string {
	var b strings.Builder
	for _, pin := range answer.Pins {
		b.WriteString(Pin(pin) + "  pinned by the user\n")
	}
	for _, entry := range answer.Entries {
		b.WriteString(Entry(entry))
		for _, evidence := range entry.Evidence {
			fmt.Fprintf(&b, "  %s\n", fields(", ", string(evidence.Role), place(evidence.Source, evidence.Line)))
		}
	}
	switch {
	case b.Len() > 0:
		return b.String()
	case answer.Turns == 0:
		return "No evidence: nothing in the history matches the question.\n"
	}
	return fmt.Sprintf("No evidence: the best matches (%s read) do not answer the question. A search lists them.\n", text.Count(answer.Turns, "chunk"))
}

// Explanation returns an entry with its evidence in context, and what it replaced.
func Explanation(why levels.Explanation) string {
	var b strings.Builder
	if why.Standing != levels.IsRow {
		topic, sessions := "", ""
		if why.Topic != "" && why.Standing != levels.IsAnswer {
			topic = Title(why.Topic)
		}
		if why.Sessions > 1 {
			sessions = text.Count(why.Sessions, "session")
		}
		fmt.Fprintf(&b, "%s\n(%s)\n", why.Text, fields(", ", why.ID, string(why.Standing), topic, day(why.Date), sessions))
	}
	for _, passage := range why.Evidence {
		fmt.Fprintf(&b, "\n%s\n", fields("  ", place(passage.Source, passage.Line), minute(passage.Time), passage.Branch, "row "+passage.SHA.Short()))
		quote := passage.Quote
		if why.Standing == levels.IsRow {
			quote = strings.ReplaceAll(strings.TrimSpace(passage.Text), "\n", "\n> ")
		}
		for _, row := range passage.Before {
			b.WriteString(context(row))
		}
		fmt.Fprintf(&b, "> %d %s: %s\n", passage.Line, speaker(passage.RowView), quote)
		for _, row := range passage.After {
			b.WriteString(context(row))
		}
	}
	if len(why.Evidence) == 0 {
		b.WriteString("\nIt rests on no stored row.\n")
	}
	if len(why.Replaces) > 0 {
		b.WriteString("\nIt replaced:\n")
	}
	for _, former := range why.Replaces {
		notes := []string{day(former.Date)}
		for _, evidence := range former.Evidence {
			notes = append(notes, place(evidence.Source, evidence.Line))
		}
		fmt.Fprintf(&b, "- %s\n", noted(text.Line(former.Text), notes...))
	}
	return strings.TrimPrefix(b.String(), "\n")
}

// Review returns an entry as a review shows it: how often it came up, and in what words.
func Review(why levels.Explanation, position string) string {
	const quotes = 3
	often := "it came up in "
	if why.Topic == memory.QueryRules && slices.ContainsFunc(why.Evidence, func(p levels.Passage) bool { return p.Role == memory.RoleUser }) {
		often = "you asked for this in "
	}
	var b strings.Builder
	fmt.Fprintf(&b, "[%s] %s: %s%s\n\n", position, Title(why.Topic), often, text.Count(max(why.Sessions, 1), "session"))
	fmt.Fprintf(&b, "  %s\n\n", noted(text.Line(why.Text), why.ID))
	for _, passage := range why.Evidence[:min(quotes, len(why.Evidence))] {
		fmt.Fprintf(&b, "  > %s\n", noted(text.Shorten(passage.Quote, 2*contextChars), speaker(passage.RowView), day(passage.Time)))
	}
	return b.String()
}

// History returns changes under a heading for each minute in which there were any.
func History(events []levels.Event) string {
	if len(events) == 0 {
		return "Nothing has entered the memory yet.\n"
	}
	var b strings.Builder
	for i, event := range events {
		if i == 0 || minute(event.Time) != minute(events[i-1].Time) {
			fmt.Fprintf(&b, "\n%s\n", minute(event.Time))
		}
		fmt.Fprintf(&b, "  %-9s %s\n", event.Change, noted(text.Line(event.Text), event.ID, day(event.Date)))
		for _, former := range event.Replaces {
			fmt.Fprintf(&b, "            in place of: %s\n", noted(text.Line(former.Text), day(former.Date)))
		}
	}
	return b.String()[1:]
}

// Pin returns a pin as a list item, word for word, with its id and a newline.
func Pin(pin levels.Pin) string {
	scope := ""
	if pin.Global {
		scope = "every project"
	}
	return "- " + noted(pin.Text, pin.ID, scope) + "\n"
}

func context(row levels.RowView) string {
	return fmt.Sprintf("  %d %s: %s\n", row.Line, speaker(row), text.Shorten(text.Line(row.Text), contextChars))
}

func speaker(row levels.RowView) string {
	return fields(" ", row.Tool, string(row.Role))
}

func place(source string, line int) string {
	if source == "" || line == 0 {
		return text.Line(source)
	}
	return fmt.Sprintf("%s:%d", strings.ReplaceAll(source, "\n", " "), line)
}

func day(t time.Time) string { return timeAs(t, time.DateOnly) }

func minute(t time.Time) string { return timeAs(t, "2006-01-02 15:04 UTC") }

func timeAs(t time.Time, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(layout)
}

// fields joins those that are not empty.
func fields(separator string, all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(field string) bool { return field == "" }), separator)
}

// noted returns s followed by the notes in brackets, if there are any.
func noted(s string, notes ...string) string {
	if joined := fields(", ", notes...); joined != "" {
		return s + " (" + joined + ")"
	}
	return s
}
