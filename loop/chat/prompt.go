package chat

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

//go:embed prompts
var promptFiles embed.FS

// Prompts are the instructions that a model is given. A turn's system message is
// one task followed by one protocol. An empty field keeps the built-in text.
type Prompts struct {
	// The tasks: keeping a memory over rows, merging memories, and answering a
	// question from rows with the exit gate on.
	Extract, Synthesize, Ask string
	// The protocols, which say how to reply.
	Edits, Rewrite string
}

// system returns the instructions for a turn. They come first and do not vary
// within a run, so that a server's prefix cache holds them.
func (p Prompts) system(req loop.Request, protocol Protocol, window int) string {
	advice := ""
	if window >= roomyWindow {
		advice = guidance(req)
	}
	task := cmp.Or(p.Extract, builtIn("extract")+advice)
	if len(req.Input.Memories) > 0 {
		task = cmp.Or(p.Synthesize, builtIn("synthesize")+advice)
	} else if req.ExitGate {
		task = cmp.Or(p.Ask, builtIn("ask"))
	}
	format := cmp.Or(p.Edits, builtIn("edits"))
	if protocol == Rewrite {
		format = cmp.Or(p.Rewrite, builtIn("rewrite"))
	}
	return strings.TrimSpace(task) + "\n\n" + strings.TrimSpace(format)
}

func builtIn(name string) string {
	content, err := promptFiles.ReadFile("prompts/" + name + ".md")
	if err != nil {
		panic(err) // The names are constants, and the files are in the binary.
	}
	return string(content)
}

// guidance says what does and does not belong in a brief, or in a default query's memory. It is empty for any other.
func guidance(req loop.Request) string {
	if len(req.Input.Memories) > 0 {
		return "\n" + builtIn("choose")
	}
	content, err := promptFiles.ReadFile("prompts/queries/" + req.Question.ID + ".md")
	if err != nil {
		return ""
	}
	return "\n" + string(content) + "\n" + builtIn("fill")
}

// userMessage lays out one request: the question, the entries that are shown, the items,
// and the questions still to come.
func userMessage(req loop.Request, protocol Protocol, entries []memory.Entry, shown int, items []item) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<question>\n%s\n</question>\n\n<memory>\n", quote(req.Question.Text))
	for i, entry := range entries[:shown] {
		b.WriteString(renderEntry(protocol, i+1, entry))
	}
	if len(entries) == 0 {
		b.WriteString(emptyMemory + "\n")
	}
	b.WriteString("</memory>\n\n<input>\n")
	var before item
	for i, it := range items {
		b.WriteString(it.heading(before) + it.render(i+1))
		before = it
	}
	for _, m := range req.Input.Memories {
		if len(m.Entries) == 0 {
			fmt.Fprintf(&b, "# %s\n%s\n", describe(m.Question), emptyMemory)
		}
	}
	b.WriteString("</input>\n\n")

	if len(req.Input.Upcoming) > 0 {
		b.WriteString("<upcoming>\n")
		for _, question := range req.Input.Upcoming {
			need := ""
			if slices.Contains(req.Question.Needs, question.ID) {
				need = " (needed)"
			}
			fmt.Fprintf(&b, "- %s%s\n", describe(question), need)
		}
		b.WriteString("</upcoming>\n\n")
	}
	if protocol == Edits && len(req.Input.Memories) > 0 && len(items) > 0 {
		b.WriteString("An edit with no text takes an item word for word:\nadd [1]\n\n")
	}
	if req.Budget > 0 {
		fmt.Fprintf(&b, "The memory holds %d of at most %d characters. ", memory.Size(entries), req.Budget)
	}
	b.WriteString("Does the input change the answer to the question? Reply with the tags.")
	return b.String()
}

// emptyMemory stands for a memory with no entries.
const emptyMemory = "(empty)"

func describe(question memory.Question) string {
	return quote(text.Line(question.ID + ": " + question.Text))
}

func renderEntry(protocol Protocol, number int, entry memory.Entry) string {
	label := fmt.Sprintf("M%d", number)
	if protocol == Rewrite {
		label = "-"
	}
	switch {
	case entry.Date.IsZero():
	case entry.Sessions > 1 && protocol == Edits:
		label += fmt.Sprintf(" (%s, in %d sessions)", day(entry.Date), entry.Sessions)
	default:
		label += " (" + day(entry.Date) + ")"
	}
	return label + " " + quote(text.Line(entry.Text)) + "\n"
}
