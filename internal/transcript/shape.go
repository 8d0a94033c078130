package transcript

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file tells from its start what a file is, short of its format.

// jsonExtensions promise JSON. Such a file is never taken for a document, however damaged.
var jsonExtensions = [...]string{".json", ".jsonl", ".ndjson", ".traj", ".zst"}

// isJSON reports whether a file with this start and this extension is to be read as JSON.
func isJSON(start []byte, extension string) bool {
	_, secondLine, _ := bytes.Cut(start, []byte{'\n'})
	switch {
	case opensJSON(start), json.Valid(start) && start[0] == '[':
		return true
	case bytes.HasPrefix(secondLine, []byte(`{"`)) && bytes.Contains(start, []byte("}\n{\"")) && !bytes.Contains(start, []byte("```")):
		return true // records whose first line is damaged
	}
	return slices.Contains(jsonExtensions[:], strings.ToLower(extension)) && !isBinary(start)
}

// opensJSON reports whether start begins like an object or an array of objects.
func opensJSON(start []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(start, "[ \t\r\n"), []byte("{"))
	rest = bytes.TrimLeft(rest, " \t\r\n")
	return ok && (len(rest) == 0 || rest[0] == '"' || rest[0] == '}')
}

// isBinary reports whether start has more control characters than a stray one or two.
func isBinary(start []byte) bool {
	controls := 0
	for _, c := range start {
		if c < ' ' && (c < '\a' || c > '\r') && c != '\x1b' {
			controls++
		}
	}
	hasZero := bytes.IndexByte(start, 0) >= 0
	return controls > 2+len(start)/50 || hasZero && (controls > 1 || !utf8.Valid(start)) || bytes.HasPrefix(start, []byte("%PDF-"))
}
