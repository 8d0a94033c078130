package jsonscan

import (
	"bytes"
	"encoding/hex"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Str returns a copy of a string's text. Bytes that are not UTF-8 are kept as they are.
func (v Value) Str() string { return unescape(v.inside(), math.MaxInt) }

// Prefix returns the first n bytes of a string's text, without decoding the rest.
func (v Value) Prefix(n int) string { return unescape(v.inside(), n) }

// Is reports, without copying, whether v is the string s.
func (v Value) Is(s string) bool {
	raw := v.inside()
	switch {
	case raw == nil, len(raw) < len(s):
		return false
	case len(s) > 0 && raw[0] != s[0] && raw[0] != '\\':
		return false
	case bytes.IndexByte(raw, '\\') < 0:
		return string(raw) == s
	}
	return unescape(raw, len(s)+1) == s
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

// unescape returns the first limit bytes of the text that raw stands for.
func unescape(raw []byte, limit int) string {
	limit = min(limit, len(raw))
	i := bytes.IndexByte(raw[:limit], '\\')
	if i < 0 {
		return string(raw[:limit])
	}
	var out strings.Builder
	out.Grow(limit + utf8.UTFMax)
	for len(raw) > 0 && out.Len() < limit {
		if raw[0] == '\\' {
			r, size := escape(raw)
			out.WriteRune(r)
			raw = raw[size:]
			continue
		}
		plain := raw[:min(len(raw), limit-out.Len())]
		if i := bytes.IndexByte(plain, '\\'); i >= 0 {
			plain = plain[:i]
		}
		out.Write(plain)
		raw = raw[len(plain):]
	}
	return out.String()[:min(limit, out.Len())]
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
	var unit [2]byte
	if _, err := hex.Decode(unit[:], raw[2:6]); err != nil {
		return -1
	}
	return rune(unit[0])<<8 | rune(unit[1])
}
