package jsonscan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"
)

// Marshal is [json.Marshal], but leaves <, > and & as they are, so that grep finds code in what is written.
func Marshal(v any) ([]byte, error) { return MarshalIndent(v, "", "") }

// MarshalIndent is [Marshal] with the layout of [json.MarshalIndent].
func MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

// Escape returns s with JSON's \u escapes in place of the chosen characters.
func Escape(s string, chosen func(rune) bool) string {
	var out strings.Builder
	for _, r := range s {
		if !chosen(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// MustMarshal is [Marshal] for a value that always encodes: strings, numbers, and JSON that is known to be valid.
func MustMarshal(v any) json.RawMessage {
	encoded, err := Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}
