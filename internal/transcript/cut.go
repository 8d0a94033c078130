package transcript

import (
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
)

// cut says how much of a text to keep, in bytes.
type cut struct {
	head, tail int
	// middle is for the lines between head and tail that notable picks.
	middle  int
	notable func(line string) bool
}

// How much is kept of each kind of text.
var (
	cutProse   = cut{head: 192 << 10, tail: 64 << 10}
	cutCommand = cut{head: 1000, tail: 300}
	cutCommit  = cut{head: 4000, tail: 300} // a command with a commit's or a pull request's message
	cutEdit    = cut{head: 800, middle: 700, notable: isDeclaration}
	cutInput   = cut{head: 800, tail: 200}
	cutTodo    = cut{head: 4000}

	cutOutput  = cut{head: 450, tail: 350, middle: 400, notable: shell.IsErrorLine}
	cutFailure = cut{head: 700, tail: 600, middle: 800, notable: shell.IsErrorLine}
	cutReport  = cut{head: 1500, tail: 500} // what a subagent hands back
	cutListing = cut{head: 300}             // a file that was read, or what a search found
	cutReceipt = cut{head: 160}             // the word that an edit was made
)

const (
	// gap stands where text was left out.
	gap = "[…]"
	// slack is how far beyond a cut redaction looks, to see the whole of a secret
	// that the cut would split. It then goes on to the end of the word.
	slack = 160
	// longestWord bounds that going on.
	longestWord = 8 << 10
	// longestNotable bounds a line kept from the middle.
	longestNotable = 200
)

// storable returns what a person or an agent wrote as a row may hold it.
func storable(s string) string { return cutProse.apply(strings.ReplaceAll(s, "\u00a0", " ")) }

// apply returns s fit to store: without mem's own output, safe, and cut. Only
// the parts around what is kept are redacted, always before they are cut.
func (c cut) apply(s string) string {
	s = strings.TrimSpace(marker.Strip(s))
	if len(s) <= c.head+c.tail+c.middle+2*slack {
		return strings.TrimSpace(safe(s))
	}
	if strings.Contains(s, "PRIVATE KEY") {
		// The one secret of many lines, which no part alone gives away.
		s = safe(s)
	}
	head := headOf(s, c.head+slack)
	tail := ""
	if c.tail > 0 {
		tail = tailOf(s[len(head):], c.tail+slack)
	}
	middle := s[len(head) : len(s)-len(tail)]
	head, tail = safe(head), safe(tail)
	keptHead, keptTail := firstLines(head, c.head), lastLines(tail, c.tail)

	parts := []string{keptHead, gap}
	if c.notable != nil {
		parts = c.appendNotable(parts, head[len(keptHead):], middle, tail[:len(tail)-len(keptTail)])
	}
	return strings.TrimSpace(strings.Join(append(parts, keptTail), "\n"))
}

// appendNotable appends the first notable lines of the texts, and a gap after them.
func (c cut) appendNotable(parts []string, texts ...string) []string {
	room := c.middle
	for _, s := range texts {
		for line := range strings.Lines(s) {
			if room <= 0 {
				break
			}
			if !c.notable(line[:min(len(line), longestNotable)]) {
				continue
			}
			line = firstLines(strings.TrimSpace(safe(headOf(line, longestNotable+slack))), longestNotable)
			if room -= len(line) + 1; line != parts[len(parts)-1] {
				parts = append(parts, line)
			}
		}
	}
	if room < c.middle {
		parts = append(parts, gap)
	}
	return parts
}

const spaces = " \t\r\n"

// headOf returns the first n bytes of s and the rest of the word that they end in.
func headOf(s string, n int) string {
	if len(s) <= n {
		return s
	}
	s = s[:min(len(s), n+longestWord)]
	if i := strings.IndexAny(s[n:], spaces); i >= 0 {
		return s[:n+i]
	}
	return s
}

// tailOf returns the last n bytes of s and the rest of the word that they start
// in. Of a word too long for that it returns nothing, since only its start
// could show it to be a secret.
func tailOf(s string, n int) string {
	if len(s) <= n {
		return s
	}
	start := len(s) - n
	from := max(0, start-longestWord)
	if i := strings.LastIndexAny(s[from:start], spaces); i >= 0 {
		return s[from+i:]
	}
	if i := strings.IndexAny(s[start:], spaces+`",`); i >= 0 {
		return s[start+i:]
	}
	return ""
}

// firstLines returns at most n bytes from the start of a valid text, in whole lines if that keeps most of them.
func firstLines(s string, n int) string {
	if len(s) <= n {
		return s
	}
	if i := strings.LastIndexByte(s[:n+1], '\n'); i > n*2/3 {
		return s[:i]
	}
	return strings.ToValidUTF8(s[:n], "")
}

// lastLines is firstLines for the end of s.
func lastLines(s string, n int) string {
	if len(s) <= n {
		return s
	}
	start := len(s) - n
	if i := strings.IndexByte(s[start-1:], '\n'); i >= 0 && i < n/3 {
		return s[start+i:]
	}
	return strings.ToValidUTF8(s[start:], "")
}

// isDeclaration recognises the first line of a function, a type or a section.
func isDeclaration(line string) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(line, " \t"), " ")
	switch word {
	case "func", "def", "class", "type", "fn", "function", "interface", "export", "pub", "impl", "struct", "enum",
		"trait", "async", "public", "module", "##", "###":
		return true
	}
	return text.HasAnyPrefix(line, "const ", "var ")
}
