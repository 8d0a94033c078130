package jsonscan

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Str returns a copy of a string's text. Bytes that are not UTF-8 are kept as they are.
func (v Value) Str() string { return unescape(v.inside()) }

// Prefix returns the start of a string's text: what its first n bytes as written stand for.
func (v Value) Prefix(n int) string {
	raw := v.inside()
	if len(raw) <= n {
		return unescape(raw)
	}
	// Back away from an escape or a character that the cut would split.
	const longestEscape = len(`\u0000`)
	for n > 0 && (!utf8.RuneStart(raw[n]) || bytes.IndexByte(raw[max(0, n-longestEscape):n], '\\') >= 0) {
		n--
	}
	return unescape(raw[:n])
}

// Is reports, without copying, whether v is the string s.
func (v Value) Is(s string) bool {
	if v.Kind() != String {
		return false
	}
	raw := v.inside()
	switch {
	case len(raw) < len(s):
		return false
	case bytes.IndexByte(raw, '\\') < 0:
		return string(raw) == s
	}
	return unescape(raw) == s
}

// Reuse returns a string's text as Str does, but returns old itself if it is the same.
func (v Value) Reuse(old string) string {
	if v.Is(old) {
		return old
	}
	return v.Str()
}

// inside returns what is between a string's quotes.
func (v Value) inside() []byte {
	raw := v.Raw()
	if len(raw) == 0 || raw[0] != '"' {
		return nil
	}
	return raw[1 : len(raw)-1]
}

func unescape(raw []byte) string {
	i := bytes.IndexByte(raw, '\\')
	if i < 0 {
		return string(raw)
	}
	var out strings.Builder
	out.Grow(len(raw))
	for ; i >= 0; i = bytes.IndexByte(raw, '\\') {
		out.Write(raw[:i])
		r, size := escape(raw[i:])
		out.WriteRune(r)
		raw = raw[i+size:]
	}
	out.Write(raw)
	return out.String()
}

// escape decodes the escape that raw starts with. An unknown one stands for its backslash.
func escape(raw []byte) (r rune, size int) {
	if len(raw) < 2 {
		return '\\', 1
	}
	switch raw[1] {
	case 'n':
		return '\n', 2
	case 't':
		return '\t', 2
	case '"', '\\', '/':
		return rune(raw[1]), 2
	case 'r':
		return '\r', 2
	case 'b':
		return '\b', 2
	case 'f':
		return '\f', 2
	}
	r = codeUnit(raw)
	switch {
	case r < 0:
		return '\\', 1
	case !utf16.IsSurrogate(r):
		return r, 6
	}
	if r = utf16.DecodeRune(r, codeUnit(raw[6:])); r != utf8.RuneError {
		return r, 12
	}
	return utf8.RuneError, 6
}

// codeUnit decodes a leading \uXXXX, or returns -1.
func codeUnit(raw []byte) rune {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return -1
	}
	var r rune
	for _, c := range raw[2:6] {
		switch lower := c | 0x20; {
		case c >= '0' && c <= '9':
			r = r<<4 | rune(c-'0')
		case lower >= 'a' && lower <= 'f':
			r = r<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return r
}
