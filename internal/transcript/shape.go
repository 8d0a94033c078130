package transcript

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// shape is what a file is, short of its format.
type shape int

const (
	shapeText shape = iota
	shapeJSON
	shapeSQLite
	shapeBinary
	shapeEmpty
)

// jsonExtensions promise JSON. Such a file is never taken for a document, however damaged.
var jsonExtensions = [...]string{".json", ".jsonl", ".ndjson", ".traj", ".zst"}

// shape consumes leading white space and looks at what follows.
func (s *source) shape(extension string) shape {
	if !s.skipSpace() {
		return shapeEmpty
	}
	found := sniff(s.data[:min(len(s.data), sniffSize)])
	if found == shapeText && slices.Contains(jsonExtensions[:], strings.ToLower(extension)) {
		return shapeJSON
	}
	return found
}

func sniff(start []byte) shape {
	_, secondLine, _ := bytes.Cut(start, []byte{'\n'})
	switch {
	case bytes.HasPrefix(start, []byte(sqliteMagic)):
		return shapeSQLite
	case opensJSON(start), json.Valid(start) && start[0] == '[':
		return shapeJSON
	case bytes.HasPrefix(secondLine, []byte(`{"`)) && bytes.Contains(start, []byte("}\n{\"")) && !bytes.Contains(start, []byte("```")):
		return shapeJSON // records whose first line is damaged
	case isBinary(start):
		return shapeBinary
	}
	return shapeText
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
