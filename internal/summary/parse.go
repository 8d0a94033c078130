package summary

import (
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// Split takes Markdown apart at its headings. An item is a line that is not
// indented, with the indented lines after it.
func Split(summary string) []Section {
	sections := []Section{{}}
	for line := range strings.Lines(summary) {
		line = strings.TrimRight(line, "\r\n")
		last := &sections[len(sections)-1]
		switch heading := strings.TrimLeft(line, "#"); {
		case strings.TrimSpace(line) == "":
		case heading != line && strings.HasPrefix(heading, " "):
			sections = append(sections, Section{Heading: strings.TrimSpace(heading)})
		case line[0] == ' ' && len(last.Items) > 0:
			last.Items[len(last.Items)-1] += "\n" + line
		default:
			last.Items = append(last.Items, line)
		}
	}
	return sections
}

// Parse returns the entries of a summary that is only text: a summary's own, a
// model's or a host's. They have no evidence.
func Parse(summary string) []memory.Entry {
	var entries []memory.Entry
	add := func(topic, text string) { entries = append(entries, memory.Entry{Topic: topic, Text: text}) }
	for _, section := range Split(safe(summary)) {
		topic := topicUnder(section.Heading)
		for _, item := range section.Items {
			text := strings.TrimPrefix(item, bullet)
			switch topic {
			case topicRequest:
				said := strings.Split(text, "\n"+replyMark)
				add(topicRequest, tidy(said[0]))
				for _, outcome := range said[1:] {
					add(topicOutcome, tidy(outcome))
				}
			case topicPlan:
				add(topic, tidy(text))
			default:
				for _, line := range linesOf(item) {
					add(topic, line)
				}
			}
		}
	}
	return entries
}

// linesOf returns an item as lines of a size that a fitting can choose among.
func linesOf(item string) []string {
	const longest = 2 * lineChars
	lines := []string{unmarked(item)}
	if length(lines[0]) > longest {
		lines = prose.Split(lines[0])
	}
	return lists.Without(lists.Map(lines, func(line string) string { return excerpt(line, longest) }), []string{""})
}

// topicUnder knows a summary's own headings, and those that the compaction
// prompt asks a model for.
func topicUnder(heading string) string {
	switch heading {
	case Answered, Live:
		return topicRequest
	case "Instructions":
		return topicRule
	case "Decisions":
		return topicDecision
	}
	for _, section := range layout {
		if section.heading == heading {
			return section.topics[0]
		}
	}
	return topicNote
}
