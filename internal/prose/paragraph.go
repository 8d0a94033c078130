// Package prose holds all that mem knows of language. It cuts Markdown and chat
// messages into paragraphs, sentences and words, stems and compares them, and
// tells what kind of thing a sentence says.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/text"
)

const (
	// wrapWidth is the least length of a line that may have been broken to fit a page.
	wrapWidth = 55
	// longestLine bounds the work on one line. Prose is never this long; data is.
	longestLine = 6000
	// longestMessage does the same for a message.
	longestMessage = 100_000
)

// Paragraph is a run of prose: a paragraph, a list item or a heading.
type Paragraph struct {
	// Text is on one line, without Markdown's emphasis, link targets and list markers.
	Text string
	// Under is the nearest heading above it, or the line that introduces its list.
	Under string
	// Heading marks a heading, or a line that is all bold.
	Heading bool
	// Item marks a list item. Label is its number, if it has one.
	Item  bool
	Label string
	// Ticked and Unticked mark the items of a checklist.
	Ticked, Unticked bool
	// Answer marks an agent's question joined to the answer that the user picked.
	Answer bool
	// AfterBlock marks the first paragraph after a fenced or quoted block.
	AfterBlock bool
	// Nested marks an indented list item.
	Nested bool
	// AfterOutput marks what follows a program's output that was not fenced off, and may be more of it.
	AfterOutput bool
}

// Paragraphs returns the prose of a message. It leaves out code blocks, tables,
// block quotes and lines that look like a program's output.
func Paragraphs(message string) []Paragraph {
	var (
		out                   []Paragraph
		heading, under        string
		fenced, wraps, block  bool
		inOutput, afterOutput bool
		quoted                bool // between triple quotes
	)
	for raw := range strings.Lines(abridge(message)) {
		line := strings.TrimSuffix(strings.TrimSpace(raw), `\`)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = fenced != (strings.Count(line, line[:3]) == 1)
			wraps, block = false, true
			continue
		}
		if !fenced && (quoted || strings.HasPrefix(line, `"""`)) {
			quoted = quoted != (strings.Count(line, `"""`)%2 == 1)
			wraps, block = false, true
			continue
		}
		if fenced || line == "" || len(line) > longestLine {
			wraps, inOutput = false, false
			continue
		}
		p, ok := paragraph(line)
		if !ok || inOutput && !p.Item && !p.Heading {
			// Output runs on to the next blank line. Quotes, tables and rules do not.
			wraps, inOutput = false, inOutput || line[0] != '>' && line[0] != '|' && len(line) > 3 && p.Text != "" && !p.Item
			afterOutput, block = afterOutput || inOutput, block || line[0] == '>'
			continue
		}
		p.AfterOutput, p.AfterBlock, inOutput, block = afterOutput, block, false, false
		p.Nested = p.Item && (raw[0] == ' ' || raw[0] == '\t')
		switch {
		case p.Heading:
			p.Under, heading, under = heading, p.Text, p.Text
			out = append(out, p)
		case wraps && !p.Item && continues(out[len(out)-1].Text, p.Text):
			out[len(out)-1].Text += " " + p.Text
		default:
			if !p.Item {
				under = heading
			}
			p.Under = under
			out = append(out, p)
		}
		if !p.Item && strings.HasSuffix(p.Text, ":") {
			under = p.Text
		}
		wraps = !p.Heading && len(line) >= wrapWidth && len(line) <= 2*wrapWidth &&
			!strings.ContainsAny(p.Text[len(p.Text)-1:], ".!?:") && len(out[len(out)-1].Text) < longestLine
	}
	return out
}

// abridge keeps the two ends of a message that is too long to be anything but a dump.
func abridge(message string) string {
	if len(message) <= longestMessage {
		return message
	}
	head, tail := message[:longestMessage/2], message[len(message)-longestMessage/2:]
	head = head[:strings.LastIndexByte(head, '\n')+1]
	_, tail, _ = strings.Cut(tail, "\n")
	if strings.Count(head, "```")%2 != strings.Count(message[:len(message)-len(tail)], "```")%2 {
		head += "```\n"
	}
	return head + "\n" + tail
}

// continues reports whether a line carries on the sentence of the line before.
func continues(before, line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	word, _, _ := strings.Cut(line, " ")
	name := strings.ContainsFunc(strings.TrimPrefix(word, string(first)), unicode.IsUpper) && !strings.HasSuffix(word, ":") // it has capitals wherever it stands
	return !unicode.IsUpper(first) || name || strings.HasSuffix(before, ",") || Parse(before[strings.LastIndexByte(before, ' ')+1:]).Has(Stop)
}

// paragraph reads one line, and reports false if it is not prose.
func paragraph(line string) (p Paragraph, ok bool) {
	if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") {
		p.Heading, line = true, rest[1:]
	} else if marker, rest, found := strings.Cut(line, " "); found {
		switch number := strings.TrimRight(marker, ".)"); {
		case marker == "-" || marker == "*" || marker == "•":
			p.Item, line = true, strings.TrimSpace(rest)
		case number != marker && len(number) <= 2 && isDigits(number):
			p.Item, p.Label, line = true, number, strings.TrimSpace(rest)
		}
	}
	if p.Item {
		line, p.Unticked = strings.CutPrefix(line, "[ ] ")
		line, p.Ticked = strings.CutPrefix(line, "[x] ")
	}
	if bare := strings.TrimSuffix(line, ":"); !p.Item && strings.HasPrefix(bare, "**") &&
		strings.HasSuffix(bare, "**") && strings.Count(bare, "**") == 2 {
		p.Heading = true
	}
	p.Text = Unmarked(line)
	if number, rest, found := strings.Cut(p.Text[:min(len(p.Text), 4)], ". "); found && isDigits(number) {
		p.Item, p.Label, p.Text = !p.Heading, number, rest+p.Text[min(len(p.Text), 4):]
	}
	return p, p.Text != "" && !isOutput(p.Text)
}

// Unmarked removes emphasis, link targets, leading pictographs and runs of space.
func Unmarked(line string) string {
	if strings.Contains(line, "**") {
		spans := strings.Split(line, "`")
		for i := 0; i < len(spans); i += 2 {
			spans[i] = strings.ReplaceAll(spans[i], "**", "")
		}
		line = strings.Join(spans, "`")
	}
	for {
		middle := strings.Index(line, "](")
		if middle < 0 {
			break
		}
		start, length := strings.LastIndexByte(line[:middle], '['), strings.IndexByte(line[middle:], ')')
		if start < 0 || length < 0 {
			break
		}
		line = line[:start] + line[start+1:middle] + line[middle+length+1:]
	}
	if strings.HasPrefix(line, "[Image") {
		_, line, _ = strings.Cut(line, "]")
	}
	line = strings.TrimLeftFunc(line, func(r rune) bool {
		return r == ' ' || r == '\uFE0F' || r >= '✅' && !strings.ContainsRune("❯➜", r) && unicode.Is(unicode.So, r) || r == '⚠'
	})
	if strings.Contains(line, "  ") || strings.Contains(line, "\t") || strings.Contains(line, "\r") {
		line = text.Line(line)
	}
	return line
}

// isOutput reports whether a line looks like code, a table, a diff, a prompt or a log.
func isOutput(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	if strings.ContainsRune("|>+{}<$#=❯➜│├└─┌⎿⏺✓", first) || strings.HasPrefix(line, "--- ") ||
		strings.HasPrefix(line, "//") || strings.HasPrefix(line, "::") || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");") {
		return true
	}
	if head, _, _ := strings.Cut(line, " "); isLogPrefix(head) {
		return true
	}
	letters, symbols, inCode := 0, 0, false
	for i := range len(line) {
		switch c := line[i]; {
		case c == '`':
			inCode = !inCode
		case inCode || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z':
			letters++
		case c == '=' || c == '{' || c == '}' || c == '[' || c == ']' || c == '|' || c == '\\' || c == '<' || c == ';':
			symbols++
		}
	}
	return letters == 0 || symbols > 2 && symbols*20 > letters
}

// isLogPrefix reports whether a line's first word is one that programs print:
// a severity, a tag in brackets, a timestamp, or a file and line.
func isLogPrefix(word string) bool {
	switch word {
	case "error:", "Error:", "ERROR", "ERROR:", "warning:", "Warning:", "WARN", "WARNING", "WARNING:", "fatal:",
		"panic:", "INFO", "DEBUG", "FAIL", "FAILED", "remote:", "hint:", "Traceback":
		return true
	}
	if len(word) > 3 && word[0] == '[' || word == "-->" || strings.HasSuffix(word, "]:") {
		return true
	}
	if len(word) >= 8 && isDigits(word[:2]) && strings.Count(word, ":")+strings.Count(word, "/") >= 2 {
		return true
	}
	return strings.HasSuffix(word, ":") && (strings.Count(word, ":") > 1 || strings.HasSuffix(word, "Error:") || strings.HasSuffix(word, "Exception:"))
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
