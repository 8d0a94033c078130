package transcript

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// readText reads a file that is not JSON: a host's transcript, or a document.
func readText(ctx context.Context, src *source, b *Builder) error {
	for !b.headOnly && src.fill() {
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if err := src.failure(); err != nil {
		return err
	}
	if len(src.data) >= maxRecord {
		return errTooLong
	}
	content := decodeText(src.data)
	if f := b.formats.ofText(content, b.Next.Source); f != nil {
		b.Header.Format = f.Name
		f.ReadText(content, src.line, b)
		return nil
	}
	if b.Header.Format = FormatDocument; !b.headOnly {
		readDocument(content, src.line, b)
	}
	return nil
}

// ofText returns the format that a text is a transcript in, or nil.
func (fs Formats) ofText(content, path string) *Format {
	for _, f := range fs.Hosts {
		if f.IsText != nil && f.IsText(content, filepath.Base(path)) {
			return f
		}
	}
	return nil
}

// decodeText returns text with plain newlines. Text that has bytes beyond ASCII
// and never spells a character in UTF-8 is taken for Windows-1252.
func decodeText(data []byte) string {
	s := string(data)
	if !utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }) {
		s, _ = charmap.Windows1252.NewDecoder().String(s) // it has a character for every byte
	}
	if !strings.Contains(s, "\n") {
		return strings.ReplaceAll(s, "\r", "\n")
	}
	return strings.ReplaceAll(s, "\r\n", "\n")
}

// A long section is split at the first blank line past sectionSize, or failing
// that at the first line's end past twice as much.
const sectionSize = 3000

// document splits Markdown or plain text into sections.
type document struct {
	b       *Builder
	section strings.Builder
	line    int            // where the section starts
	hasBody bool           // it has more than headings
	blank   bool           // a blank line came after its last
	fence   string         // what opened the code block that it is in
	inKey   bool           // it is in a private key, which redaction must see whole
	seen    map[string]int // how often each text has come
}

func readDocument(content string, firstLine int, b *Builder) {
	d := document{b: b, seen: map[string]int{}}
	number := firstLine
	for line := range strings.Lines(marker.Blank(content)) {
		if b.Done() {
			return
		}
		d.add(strings.TrimRight(line, spaces), number)
		number++
	}
	d.flush()
}

func (d *document) add(line string, number int) {
	if line == "" {
		d.blank = true
		return
	}
	heading, size := d.fence == "" && isHeading(line), d.section.Len()
	if !d.inKey && (heading && d.hasBody || size > sectionSize && d.blank && d.fence == "" || size > 2*sectionSize) {
		d.flush()
	}
	if d.section.Len() == 0 {
		d.line = number
	} else if d.blank {
		d.section.WriteByte('\n')
	}
	d.section.WriteString(line)
	d.section.WriteByte('\n')
	d.hasBody, d.blank = d.hasBody || !heading, false
	d.fence = FenceAfter(d.fence, line)
	if strings.Contains(line, "PRIVATE KEY") {
		d.inKey = strings.Contains(line, "-BEGIN ") && !strings.Contains(line, "-END ")
	} else if heading || strings.Count(line, " ") > 8 {
		d.inKey = false
	}
}

// flush adds the section. Its origin is only which of several equal sections it
// is, so that editing one part of a document leaves the rows of the rest alone.
func (d *document) flush() {
	section := d.section.String()
	for section != "" {
		// Only a line of great length makes more than one piece.
		piece := headOf(section, cutProse.head)
		section = section[len(piece):]
		row := d.b.row(memory.RoleDocument, storable(piece))
		row.Line = d.line
		d.seen[row.Text]++
		d.b.Origin = "section/" + strconv.Itoa(d.seen[row.Text])
		d.b.add(row)
	}
	d.section.Reset()
	d.hasBody = false
}

func isHeading(line string) bool {
	title := strings.TrimLeft(line, "#")
	level := len(line) - len(title)
	return level >= 1 && level <= 6 && text.HasAnyPrefix(title, " ", "\t")
}

// FenceAfter returns the fence that is open after a line, given the one open before it.
func FenceAfter(open, line string) string {
	line = strings.TrimSpace(line)
	if !text.HasAnyPrefix(line, "```", "~~~") {
		return open
	}
	rest := strings.TrimLeft(line, line[:1])
	switch fence := line[:len(line)-len(rest)]; {
	case open == "" && !strings.Contains(rest, "`"):
		return fence
	case rest == "" && strings.HasPrefix(fence, open):
		return ""
	}
	return open
}
