package compact

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// The headings that code adds to a summary with either engine.
const (
	pinsHeading = "Pinned"
	keepHeading = "Kept word for word"
	// proseHeading parts a model's prose from the pins above it.
	proseHeading = "Summary"
	sinceHeading = "## Since the last summary"
)

// Part is one section of a summary.
type Part struct {
	// Heading is empty for a model's prose, which has its own.
	Heading string
	// Items are Markdown, and each makes sense without the others.
	Items []string
	// FromUser marks the user's standing instructions and latest request.
	FromUser bool
}

// String returns the part as Markdown.
func (p Part) String() string { return summary.Section(p).String() }

func partsOf(sections []summary.Section) []Part {
	return lists.Choose(sections, func(section summary.Section) (Part, bool) { return Part(section), len(section.Items) > 0 })
}

// frame is what code puts around the narrative of a summary.
type frame struct {
	pins, keep, files summary.Section
	// verbatim holds the texts of pins and keep.
	verbatim []string
	// room is the number of characters left for the narrative.
	room int
}

func (c *compaction) frame(span memory.Range) (frame, error) {
	all := union(c.state.Keep, c.verbatim(c.opts.Pins))
	f := frame{
		verbatim: all,
		keep:     summary.Section{Heading: keepHeading, FromUser: true},
		pins:     summary.Section{Heading: pinsHeading, FromUser: true},
		room:     c.opts.SummaryChars,
	}
	for i, s := range all {
		if i < len(c.state.Keep) {
			f.keep.Items = append(f.keep.Items, "- "+s)
		} else {
			f.pins.Items = append(f.pins.Items, "- "+s)
		}
	}
	verbatim := utf8.RuneCountInString(summary.Join([]summary.Section{f.pins, f.keep}))
	if verbatim > f.room {
		return f, fmt.Errorf("%w: the pins and the text to keep take %d characters, and the summary may have %d; allow it more, or unpin some",
			ErrCannotFit, verbatim, f.room)
	}
	if len(all) > 0 {
		f.room -= verbatim + len("\n\n## "+proseHeading+"\n")
	}

	rows := rowsIn(c.turns[:span.End])
	files, _ := summary.Edits(rows)
	earlier := slices.DeleteFunc(c.inheritedFiles(span), func(name string) bool { return slices.Contains(files, name) })
	f.files = summary.FileList(append(earlier, files...), summary.Declared(rows), f.room)
	if len(f.files.Items) > 0 {
		f.room -= utf8.RuneCountInString("\n\n" + f.files.String())
	}
	f.room = max(f.room, 0)
	return f, nil
}

// summary returns the text that is loaded in place of the span.
func (c *compaction) summary(f frame, span memory.Range) []summary.Section {
	var narrative []summary.Section
	switch entries := c.state.Standing.Entries; {
	case len(c.state.Unmerged) > 0:
		narrative = f.sections(c.narrative(f.room), math.MaxInt)
	case summary.IsProse(entries):
		narrative = f.sections(summary.Text(entries), f.room)
	default:
		if span.End == len(c.turns) && len(c.pending.rows) > 0 {
			// With no turn kept, the summary may be all that is passed on.
			entries = summary.Merge(entries, summary.Read(c.pending.rows, f.room))
		}
		entries = summary.Edit(entries, f.once)
		superseded := span.End < len(c.turns) && (asks(c.turns[span.End:]...) || asks(c.pending))
		narrative = summary.Sections(summary.Within(entries, f.room), superseded)
	}
	return slices.Concat([]summary.Section{f.pins, f.keep}, narrative, []summary.Section{f.files})
}

// sections returns a narrative as a section, in at most limit characters.
func (f frame) sections(s string, limit int) []summary.Section {
	if s = text.Cut(f.once(s), limit); s == "" {
		return nil
	}
	section := summary.Section{Items: []string{s}}
	if len(f.verbatim) > 0 && !strings.HasPrefix(s, "#") {
		section.Heading = proseHeading
	}
	return []summary.Section{section}
}

// narrative returns the standing summary with whatever is not yet merged into
// it. If they have grown too long side by side, it returns quotes from them in room characters.
func (c *compaction) narrative(room int) string {
	standing := paragraphs(c.state.Inherited, summary.Text(c.state.Standing.Entries))
	if len(c.state.Unmerged) == 0 {
		return standing
	}
	texts := []string{standing, sinceHeading}
	for _, m := range c.state.Unmerged {
		texts = append(texts, summary.Text(m.Entries))
	}
	if whole := paragraphs(texts...); utf8.RuneCountInString(whole) <= 3*c.opts.SummaryChars {
		return whole
	}
	entries := summary.Merge(summary.Parse(c.state.Inherited), c.state.Standing.Entries)
	for _, m := range c.state.Unmerged {
		entries = summary.Fit(summary.Merge(entries, m.Entries), room)
	}
	return summary.Text(entries)
}

// once returns s without the texts that the frame has word for word, so that
// each is in the summary once. A word or two may well occur by chance, and stay.
func (f frame) once(s string) string {
	const distinctive, mark = 12, "(see above)"
	for _, pin := range f.verbatim {
		if !strings.Contains(s, pin) {
			continue
		}
		lines := slices.DeleteFunc(strings.Split(s, "\n"), func(line string) bool {
			return strings.Trim(line, "-*•>\"“”. ") == strings.Trim(pin, "-*•>\"“”. ")
		})
		if s = strings.Join(lines, "\n"); utf8.RuneCountInString(pin) >= distinctive {
			s = strings.ReplaceAll(s, pin, mark)
		}
	}
	return s
}
