package export

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
)

const headingMark = "### "

// block is what stands between the markers, in pieces that give it back byte for byte.
type block []piece

// piece is an item of a list, with the lines that continue it, or any other one line.
type piece struct {
	raw string
	// line has the heading above the piece, and no text unless the piece is an item.
	line
	// number is that of its first line, counted from 0.
	number int
}

func (p piece) isHeading() bool { return strings.HasPrefix(p.raw, headingMark) }

func (p piece) isBlank() bool { return strings.TrimSpace(p.raw) == "" }

func parseBlock(inside string) block {
	var b block
	var heading string
	for number, raw := range slices.Collect(strings.Lines(inside)) {
		content := strings.TrimSuffix(raw, "\n")
		if more, indented := strings.CutPrefix(content, "  "); indented && len(b) > 0 && b[len(b)-1].text != "" {
			b[len(b)-1].raw += raw
			b[len(b)-1].text += "\n" + more
			continue
		}
		if title, ok := strings.CutPrefix(content, headingMark); ok {
			heading = strings.TrimSpace(title)
		}
		p := piece{raw, line{heading: heading}, number}
		// A formatter may have changed the bullet.
		if strings.HasPrefix(content, "- ") || strings.HasPrefix(content, "* ") {
			p.text = content[len("- "):]
		}
		b = append(b, p)
	}
	return b
}

func (b block) String() string {
	return strings.Join(lists.Map(b, func(p piece) string { return p.raw }), "")
}

// add puts a line after the last of its heading, which it adds if need be: the pins' first, any other last.
func (b block) add(l line) block {
	item := piece{raw: "- " + strings.ReplaceAll(l.text, "\n", "\n  ") + "\n", line: l}
	gap := piece{raw: "\n", line: line{heading: l.heading}}
	for i, p := range slices.Backward(b) {
		switch {
		case p.heading != l.heading || p.isBlank():
		case p.text != "":
			return slices.Insert(b, i+1, item)
		default:
			return slices.Insert(b, i+1, gap, item)
		}
	}
	section := []piece{{raw: headingMark + l.heading + "\n", line: gap.line}, gap, item}
	if first := slices.IndexFunc(b, piece.isHeading); first >= 0 && l.heading == pinned {
		return slices.Insert(b, first, append(section, gap)...)
	}
	return slices.Concat(b.trimmed(), block{{raw: "\n"}}, section)
}

// withoutEmpty removes a heading that has nothing under it.
func (b block) withoutEmpty(heading string) block {
	under := func(p piece) bool { return p.heading == heading }
	if heading == "" || slices.ContainsFunc(b, func(p piece) bool { return under(p) && !p.isHeading() && !p.isBlank() }) {
		return b
	}
	return slices.DeleteFunc(b, under).trimmed()
}

func (b block) trimmed() block {
	for len(b) > 0 && b[len(b)-1].isBlank() {
		b = b[:len(b)-1]
	}
	return b
}
