package forgotten

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mem-engine/mem/internal/text"
)

// minSpelling is the length in bytes below which a spelling that the user did not give is in too many rows.
const minSpelling = 3

// spellings returns the ways in which rows can hold what the user gave, that one first.
func spellings(given string) []string {
	all := []string{given}
	// The user may have copied it out of a transcript, and rows hold only what is printable.
	for _, s := range []string{given, text.Printable(text.Line(given)), unescaped(given)} {
		for _, form := range []string{s, norm.NFC.String(s), norm.NFD.String(s)} {
			// Tool calls and their output are often JSON, which each writer escapes in its own way.
			all = append(all, form, escaped(form, false), escaped(form, true), ascii(escaped(form, false)))
		}
	}
	// One that white space begins or ends, as `\table` unescaped, would match ordinary words.
	return append(all[:1], slices.DeleteFunc(all[1:], func(s string) bool {
		return len(s) < minSpelling || s != strings.TrimSpace(s)
	})...)
}

// escaped returns s as it is spelt inside a JSON string.
func escaped(s string, html bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(html)
	_ = encoder.Encode(s) // a string always encodes
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}

// unescaped returns the text that s spells inside a JSON string, or "" if it could not stand there.
func unescaped(s string) (plain string) {
	_ = json.Unmarshal([]byte(`"`+s+`"`), &plain)
	return plain
}

// ascii returns s with JSON's escapes in place of all that is not ASCII.
func ascii(s string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
