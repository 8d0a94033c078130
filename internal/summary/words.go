package summary

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/own"
	"github.com/mem-engine/mem/internal/text"
)

// lineChars is the most of one line that is quoted, where it can be shortened.
// Where it cannot, one longer than longLine is passed over.
const lineChars, longLine = 160, 260

// gap stands where the middle of a text was left out.
const gap = " […] "

func length(s string) int { return utf8.RuneCountInString(s) }

func oneLine(s string) string { return text.Line(safe(s)) }

func safe(s string) string { return own.Defuse(text.Printable(s)) }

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
	start := len(s)
	for range limit - 1 {
		_, n := utf8.DecodeLastRuneInString(s[:start])
		start -= n
	}
	tail := s[start:]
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

// withoutCode returns Markdown without its fenced blocks, and without the short
// labels that introduce them.
func withoutCode(s string) string {
	if !strings.Contains(s, "```") {
		return s
	}
	var kept []string
	fenced := false
	for line := range strings.Lines(s) {
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, "```"):
			if n := len(kept) - 1; !fenced && n >= 0 && len(kept[n]) < 40 && strings.HasSuffix(strings.TrimRight(kept[n], "* \n"), ":") {
				kept = kept[:n]
			}
			fenced = !fenced
		case !fenced && trimmed != "":
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "")
}

// withoutTargets returns Markdown in which a link to a local file is its label
// alone. Some agents link every name that they mention to its whole path.
func withoutTargets(s string) string {
	var out strings.Builder
	for {
		before, after, linked := strings.Cut(s, "](/")
		start, end := strings.LastIndexByte(before, '['), strings.IndexAny(after, ")\n")
		if !linked || start < 0 || end < 0 || after[end] != ')' {
			return out.String() + s
		}
		out.WriteString(before[:start] + before[start+1:])
		s = after[end+1:]
	}
}

// unmarked returns a line of Markdown without its heading or list mark and its bold.
func unmarked(line string) string {
	line = oneLine(strings.ReplaceAll(line, "**", ""))
	mark, rest, _ := strings.Cut(line, " ")
	numbered := len(mark) <= 3 && strings.HasSuffix(mark, ".") && strings.Trim(mark, "0123456789.") == ""
	if numbered || strings.Trim(mark, "#-*•") == "" {
		return rest
	}
	return line
}

func isTable(line string) bool { return strings.HasPrefix(line, "|") }

// title returns the first line of a document.
func title(s string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return excerpt(unmarked(first), lineChars)
}

// sentences splits prose at the ends of lines and of sentences.
func sentences(s string) []string {
	var all []string
	for line := range strings.Lines(s) {
		line = unmarked(line)
		if isTable(line) {
			continue
		}
		start, inCode := 0, false
		for i, r := range line {
			end := i + utf8.RuneLen(r)
			inCode = inCode != (r == '`')
			stop := (r == '.' || r == '!' || r == '?') && strings.HasPrefix(line[end:], " ") && !inCode && !endsInAbbreviation(line[:end])
			if stop || r == '。' || r == '！' || r == '？' || end == len(line) {
				if sentence := strings.TrimSpace(line[start:end]); sentence != "" {
					all = append(all, sentence)
				}
				start = end
			}
		}
	}
	return all
}

func endsInAbbreviation(s string) bool {
	return slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", "..."}, func(a string) bool { return strings.HasSuffix(s, a) })
}

// plain returns the words of s in lower case, each between spaces, so that
// phrases can be looked for whatever the punctuation.
func plain(s string) string {
	words := append(make([]byte, 0, len(s)+2), ' ')
	for _, r := range s + " " {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			words = utf8.AppendRune(words, unicode.ToLower(r))
		case r != '\'' && r != '’' && words[len(words)-1] != ' ':
			words = append(words, ' ')
		}
	}
	return string(words)
}

// says reports whether plain words hold one of the phrases, which "|" separates.
func says(words, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if i := strings.Index(words, phrase); i >= 0 && (phrase[0] >= utf8.RuneSelf || strings.Contains(words[i-1:], " "+phrase+" ")) {
			return true
		}
	}
	return false
}

// opens reports whether plain words start with one of the phrases.
func opens(words, phrases string) bool {
	_, ok := after(words, phrases)
	return ok
}

// after returns the plain words that follow the phrase that they start with.
func after(words, phrases string) (string, bool) {
	if first, _, _ := strings.Cut(words[1:], " "); !strings.Contains(phrases, first) {
		return words, false
	}
	for phrase := range strings.SplitSeq(phrases, "|") {
		if rest, ok := strings.CutPrefix(words[1:], phrase); ok && strings.HasPrefix(rest, " ") {
			return rest, true
		}
	}
	return words, false
}

// span returns s as inline code.
func span(s string) string { return "`" + strings.ReplaceAll(s, "`", "'") + "`" }
