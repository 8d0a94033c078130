package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// Section is one part of a summary.
type Section struct {
	// Heading is empty for a model's prose, which has its own.
	Heading string
	// Items are lines of Markdown, or groups of lines that belong together.
	Items []string
	// FromUser marks the user's own words.
	FromUser bool
}

// String returns the section as Markdown, which is empty if it has no items.
func (s Section) String() string {
	if s.Heading == "" || len(s.Items) == 0 {
		return strings.Join(s.Items, "\n")
	}
	return "## " + s.Heading + "\n" + strings.Join(s.Items, "\n")
}

// Join returns sections as one text.
func Join(sections []Section) string {
	var texts []string
	for _, s := range sections {
		if len(s.Items) > 0 {
			texts = append(texts, s.String())
		}
	}
	return strings.Join(texts, "\n\n")
}

// Text returns a memory as text, whether a model or a summary made it.
func Text(entries []memory.Entry) string { return Join(Sections(entries, false)) }

// The headings of a summary.
const (
	Instructions = "The user's instructions"
	Earlier      = "Earlier requests (done or replaced; their constraints hold)"
	Live         = "Live request (not finished)"
	Answered     = "Latest request (done or answered)"
	Progress     = "Where the work stood"
	Todo         = "To do"
	Plan         = "From the approved plan"
	Decisions    = "Decisions and findings"
	PutOff       = "Put off"
	Failures     = "What failed"
	Commands     = "Commands"
	Consulted    = "Files read last"
	Notes        = "From earlier notes"
)

// layout is the order of the sections, with the topics in each.
var layout = [...]struct {
	heading string
	topics  []string
}{
	{Instructions, []string{topicRule, topicWish}},
	{Notes, []string{topicNote}},
	{Earlier, []string{topicRequest, topicFollowUp, topicOutcome}},
	{Live, nil},
	{Progress, []string{topicProgress, topicStep, topicBranch}},
	{Todo, []string{topicTodo}},
	{Plan, []string{topicPlan}},
	{Decisions, []string{topicDecision}},
	{PutOff, []string{topicPutOff}},
	{Failures, []string{topicFailure, topicSetback}},
	{Commands, []string{topicCommand}},
	{Consulted, []string{topicRead}},
}

// headingOf returns the heading for an entry. Live says that it is not from
// before the latest request.
func headingOf(topic string, live bool) string {
	for _, section := range layout {
		switch {
		case !slices.Contains(section.topics, topic):
		case section.heading == Earlier && live:
			return Live
		default:
			return section.heading
		}
	}
	return ""
}

// Sections lays a memory out. Superseded says that the user has since asked for
// something else, so that none of its requests is live.
func Sections(entries []memory.Entry, superseded bool) []Section {
	items := map[string][]string{}
	live, answered := liveFrom(entries), false
	for i, e := range entries {
		heading := headingOf(e.Topic, i >= live && !superseded)
		if heading == "" && e.Topic != "" {
			continue // of a section that an earlier release had
		}
		if n := len(items[heading]); e.Topic == topicOutcome && n > 0 {
			items[heading][n-1] += "\n" + item(e)
		} else {
			items[heading] = append(items[heading], item(e))
		}
		if heading == Live {
			answered = e.Topic == topicOutcome
		}
	}

	items[Earlier] = withoutStrayAssents(items[Earlier])

	var sections []Section
	if prose := items[""]; prose != nil {
		sections = append(sections, Section{Items: prose})
	}
	for _, section := range layout {
		s := Section{section.heading, items[section.heading], section.heading == Instructions || section.heading == Live}
		if s.Heading == Live && answered {
			s.Heading = Answered
		}
		if s.Items != nil {
			sections = append(sections, s)
		}
	}
	return sections
}

// withoutStrayAssents drops each bare "yes" that has lost the replies on both
// sides of it, and so says nothing.
func withoutStrayAssents(items []string) (kept []string) {
	for i, it := range items {
		if prose.ReplyOf(strings.TrimPrefix(it, bullet)) != prose.Accepts || i > 0 && strings.Contains(items[i-1], replyMark) {
			kept = append(kept, it)
		}
	}
	return kept
}

// The marks that start an entry's lines.
const (
	bullet      = "- "
	replyMark   = "  Agent: "
	indent      = "  "
	replyIndent = "    "
)

// item returns an entry as Markdown. Its later lines are indented, so that no
// quoted text can pass for a heading or for another entry.
func item(e memory.Entry) string {
	switch e.Topic {
	case "":
		return e.Text
	case topicOutcome:
		return replyMark + strings.ReplaceAll(e.Text, "\n", "\n"+replyIndent)
	case topicRead:
		return strings.Join(bullets(strings.Split(e.Text, "\n")), "\n")
	}
	return bullet + strings.ReplaceAll(e.Text, "\n", "\n"+indent)
}

func bullets(lines []string) []string {
	return lists.Map(lines, func(line string) string { return bullet + line })
}
