// Package marker puts markers around what mem writes, and recognises mem's output,
// commands, tools and files in a transcript, so that none is read back as evidence.
package marker

import (
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// The markers.
const (
	// Begin and End are the lines around text that mem hands to an agent. They
	// have no angle brackets, which some hosts escape.
	Begin = "[mem:begin]"
	End   = "[mem:end]"
	// BlockBegin and BlockEnd are the lines around an export.
	BlockBegin = "<!-- mem:begin -->"
	BlockEnd   = "<!-- mem:end -->"
	// ModelCall is in each prompt to a model that is run as a command. A
	// transcript whose first prompt has it is not read at all.
	ModelCall = "[mem:model-call]"
)

// prefix starts the name of every marker.
const prefix = "mem:"

// Wrap returns s between a Begin line and an End line, printable and
// defused. The result does not end in a newline.
func Wrap(s string) string {
	return Begin + "\n" + strings.TrimRight(Defuse(text.PrintableFile(s)), "\n") + "\n" + End
}

// Defuse turns the markers and the hosts' tags in s into look-alikes of the same
// length that mean nothing, so that quoted text cannot end what it is put in.
func Defuse(s string) string {
	if s = text.DefuseTags(s); !strings.Contains(s, prefix) {
		return s
	}
	for _, word := range [...]string{"begin", "end", "model-call"} {
		s = strings.ReplaceAll(s, prefix+word, "mem-"+word)
	}
	return s
}

// Strip returns s without the marked text in it, markers included, and without
// the entries of a printed memory.
//
// Hosts and pipes cut text, so a marker without its partner counts too, if it
// is alone on its line: an opening one then reaches to the end of s, and a closing
// one back to the start. One that is mentioned in a sentence is left alone.
func Strip(s string) string { return replace(s, func(string) string { return "" }) }

// Blank is like [Strip], but keeps the newlines, so that the lines of s keep their numbers.
func Blank(s string) string {
	return replace(s, func(gone string) string { return strings.Repeat("\n", strings.Count(gone, "\n")) })
}

func replace(s string, with func(gone string) string) string {
	return replaceEntries(replaceMarked(s, with), with)
}

func replaceMarked(s string, with func(marked string) string) string {
	var out strings.Builder
	from, open := 0, -1 // s[from:] is undecided; open is where marked text began
	alone := false      // whether the marker at open is alone on its line
	drop := func(start, end int) {
		out.WriteString(s[from:start])
		out.WriteString(with(s[start:end]))
		from, open = end, -1
	}
	for m, ok := nextMarker(s, 0); ok; m, ok = nextMarker(s, m.end) {
		switch {
		case m.opens && (open < 0 || !alone):
			open, alone = m.start, endsLine(s[m.end:])
		case m.opens:
		case open >= 0:
			drop(open, m.end)
		case startsLine(s[:m.start]) && endsLine(s[m.end:]):
			drop(from, m.end)
		}
	}
	if open >= 0 && alone {
		drop(open, len(s))
	}
	if from == 0 {
		return s
	}
	return out.String() + s[from:]
}

// found is the place of one marker in a text.
type found struct {
	start, end int
	opens      bool
}

// brackets are what may enclose a marker's name: as mem writes them, and as
// HTML and JSON escape them.
var brackets = [...][2]string{
	{"[", "]"}, {"<!-- ", " -->"}, {"&lt;!-- ", " --&gt;"}, {`\u003c!-- `, ` --\u003e`},
}

func nextMarker(s string, from int) (found, bool) {
	for {
		i := strings.Index(s[from:], prefix)
		if i < 0 {
			return found{}, false
		}
		before, name := s[from:from+i], s[from+i+len(prefix):]
		from += i + len(prefix)
		after, opens := strings.CutPrefix(name, "begin")
		if !opens {
			var closes bool
			if after, closes = strings.CutPrefix(name, "end"); !closes {
				continue
			}
		}
		for _, pair := range brackets {
			if strings.HasSuffix(before, pair[0]) && strings.HasPrefix(after, pair[1]) {
				return found{from - len(prefix) - len(pair[0]), len(s) - len(after) + len(pair[1]), opens}, true
			}
		}
	}
}

// endsLine reports whether rest starts with a line's end, plain or escaped.
func endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " \t\r")
	return rest == "" || rest[0] == '\n' || strings.HasPrefix(rest, `\n`)
}

// startsLine reports whether the last line of before holds no more than the
// line number or diff sign that a tool puts in front of a file's line.
func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t0123456789:|+->→")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, `\n`)
}
