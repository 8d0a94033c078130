package transcript

import (
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/internal/text"
)

// escapeSequence matches what a terminal takes for an order: a string up to its
// terminator, a control sequence, or any other escape.
var escapeSequence = text.Pattern(`\x1b(?:[\]PX^_][^\a\x1b\n]*|\[[ -?]*[@-~]?|[ -/]*[0-~]?)`)

// safe returns s as it may be stored. Cleaning comes first, since a colour code
// inside a secret would hide it.
func safe(s string) string { return withoutBase64(redact.Text(printable(s))) }

// maxField bounds a name, an id or a path.
const maxField = 1024

// Field returns a name, an id or a path as it may be stored.
func Field(s string) string {
	s = redact.Text(printable(headOf(s, maxField+slack)))
	if strings.IndexByte(s, '\n') >= 0 {
		s = text.Line(s)
	}
	return text.Cut(s, maxField)
}

// printable returns s as valid UTF-8 with plain newlines, and without escape
// sequences or control characters.
func printable(s string) string {
	if isPrintable(s) {
		return s
	}
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	return text.Printable(strings.ToValidUTF8(escapeSequence().ReplaceAllString(s, ""), "\ufffd"))
}

func isPrintable(s string) bool {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c-' ' <= '~'-' ' || c == '\n' || c == '\t' {
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || text.Invisible(r) {
			return false
		}
		i += size - 1
	}
	return true
}

// minBase64 is the length from which a run of base64 is taken for data.
const minBase64 = 256

// withoutBase64 replaces long runs of base64 with a note. A run that long must
// cross one of the places that it probes.
func withoutBase64(s string) string {
	var kept strings.Builder
	from := 0
	for probe := minBase64 - 1; probe < len(s); probe += minBase64 {
		start, end := probe, probe
		for end < len(s) && isBase64(s[end]) {
			end++
		}
		for start > from && isBase64(s[start-1]) {
			start--
		}
		if run := s[start:end]; len(run) >= minBase64 && strings.ContainsAny(run, "0123456789") && strings.ToLower(run) != run {
			kept.WriteString(s[from:start])
			kept.WriteString("[base64]")
			from = end
		}
		probe = end
	}
	if from == 0 {
		return s
	}
	return kept.String() + s[from:]
}

func isBase64(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '+' || c == '/' || c == '='
}
