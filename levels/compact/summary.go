package compact

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/digest"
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
func (p Part) String() string { return digest.Section(p).String() }

func partsOf(sections []digest.Section) []Part {
	var parts []Part
	for _, section := range sections {
		if len(section.Items) > 0 {
			parts = append(parts, Part(section))
		}
	}
	return parts
}

// frame is what code puts around the narrative of a summary.
type frame struct {
	pins, keep, files digest.Section
	// verbatim holds the texts of pins and keep.
	verbatim []string
	// room is the number of characters left for the narrative.
	room int
}

func (c *compaction) frame(span memory.Range) (frame, error) {
	all := union(c.state.Keep, c.verbatim(c.opts.Pins))
	f := frame{
		verbatim: all,
		keep:     digest.Section{Heading: keepHeading, FromUser: true},
		pins:     digest.Section{Heading: pinsHeading, FromUser: true},
		room:     c.opts.SummaryChars,
	}
	for i, s := range all {
		if i < len(c.state.Keep) {
			f.keep.Items = append(f.keep.Items, "- "+s)
		} else {
			f.pins.Items = append(f.pins.Items, "- "+s)
		}
	}
	verbatim := utf8.RuneCountInString(digest.Join([]digest.Section{f.pins, f.keep}))
	if verbatim > f.room {
		return f, fmt.Errorf("%w: the pins and the text to keep take %d characters, and the summary may have %d; allow it more, or unpin some",
			ErrCannotFit, verbatim, f.room)
	}
	if len(all) > 0 {
		f.room -= verbatim + len("\n\n## "+proseHeading+"\n")
	}

	files := digest.ChangedFiles(rowsIn(c.turns[:span.End]))
	earlier := slices.DeleteFunc(c.inheritedFiles(span), func(name string) bool { return slices.Contains(files, name) })
	f.files = digest.FileList(append(earlier, files...), f.room)
	if len(f.files.Items) > 0 {
		f.room -= utf8.RuneCountInString("\n\n" + f.files.String())
	}
	f.room = max(f.room, 0)
	return f, nil
}

// summary returns the text that is loaded in place of the span.
func (c *compaction) summary(f frame, span memory.Range) []digest.Section {
	var narrative []digest.Section
	switch entries := c.state.Standing.Entries; {
	case len(c.state.Unmerged) > 0:
		narrative = f.prose(c.narrative(f.room), math.MaxInt)
	case digest.IsProse(entries):
		narrative = f.prose(digest.Text(entries), f.room)
	default:
		if span.End == len(c.turns) && len(c.pending.rows) > 0 {
			// With no turn kept, the summary may be all that is passed on.
			entries = digest.Merge(entries, digest.Read(c.pending.rows, f.room))
		}
		entries = digest.Edit(entries, f.once)
		superseded := span.End < len(c.turns) && (asks(c.turns[span.End:]...) || asks(c.pending))
		narrative = digest.Sections(digest.Within(entries, f.room), superseded)
	}
	return slices.Concat([]digest.Section{f.pins, f.keep}, narrative, []digest.Section{f.files})
}

// prose returns a narrative as a section, in at most limit characters.
func (f frame) prose(s string, limit int) []digest.Section {
	if s = text.Cut(f.once(s), limit); s == "" {
		return nil
	}
	section := digest.Section{Items: []string{s}}
	if len(f.verbatim) > 0 && !strings.HasPrefix(s, "#") {
		section.Heading = proseHeading
	}
	return []digest.Section{section}
}

// narrative returns the standing summary with whatever is not yet merged into
// it. If they have grown too long side by side, it returns their digest in room characters.
func (c *compaction) narrative(room int) string {
	standing := paragraphs(c.state.Inherited, digest.Text(c.state.Standing.Entries))
	if len(c.state.Unmerged) == 0 {
		return standing
	}
	texts := []string{standing, sinceHeading}
	for _, m := range c.state.Unmerged {
		texts = append(texts, digest.Text(m.Entries))
	}
	if whole := paragraphs(texts...); utf8.RuneCountInString(whole) <= 3*c.opts.SummaryChars {
		return whole
	}
	entries := digest.Merge(digest.Parse(c.state.Inherited), c.state.Standing.Entries)
	for _, m := range c.state.Unmerged {
		entries = digest.Fit(digest.Merge(entries, m.Entries), room)
	}
	return digest.Text(entries)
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
