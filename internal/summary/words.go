package summary

import (
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
)

// lineChars is the most of one line that is quoted, where it can be shortened.
const lineChars = 160

// gap stands where the middle of a text was left out.
const gap = " […] "

func length(s string) int { return utf8.RuneCountInString(s) }

func oneLine(s string) string { return text.Line(safe(s)) }

func safe(s string) string { return marker.Defuse(text.Printable(s)) }

// tidy keeps a text's lines, without the blank ones and the fences of its code.
func tidy(s string) string {
	var lines []string
	for line := range strings.Lines(safe(s)) {
		if line = text.Line(line); line != "" && !strings.HasPrefix(line, "```") {
			lines = append(lines, strings.TrimLeft(line, "# "))
		}
	}
	return strings.Join(lines, "\n")
}

// excerpt returns s in at most limit characters. A long text keeps its end as
// well as its start, since people paste first and ask last.
func excerpt(s string, limit int) string {
	if len(s) <= limit || length(s) <= limit {
		return s
	}
	if limit < 200 {
		return text.Shorten(wholeWords(text.Cut(s, limit-1))+"…", limit)
	}
	tail := strings.TrimPrefix(ending(s, limit/3), "…")
	return wholeWords(text.Cut(s, limit-length(tail)-length(gap))) + gap + tail
}

// ending returns the end of s in at most limit characters, from the start of a
// line, a sentence or a word if one is near.
func ending(s string, limit int) string {
	if length(s) <= limit {
		return s
	}
	tail := s[len(text.Cut(s, length(s)-limit+1)):]
	for _, boundary := range []string{"\n", ". ", " "} {
		if i := strings.Index(tail, boundary); i >= 0 && i < len(tail)/2 {
			return "…" + tail[i+len(boundary):]
		}
	}
	return "…" + tail
}

// wholeWords drops the last word of a text that was cut, unless that is most of it.
func wholeWords(s string) string {
	if i := strings.LastIndexAny(s, " \n"); i > len(s)*2/3 {
		return s[:i]
	}
	return s
}

// unmarked returns a line of Markdown without its heading or list mark, its emphasis and its links' targets.
func unmarked(line string) string {
	return strings.TrimPrefix(prose.Unmarked(oneLine(strings.TrimLeft(line, "#"))), bullet)
}

// title returns the first line of a document.
func title(s string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return excerpt(unmarked(first), lineChars)
}

// span returns s as inline code.
func span(s string) string { return "`" + strings.ReplaceAll(s, "`", "'") + "`" }
