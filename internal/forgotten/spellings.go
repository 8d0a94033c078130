package forgotten

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mem-engine/mem/internal/jsonscan"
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
			plain := inside(jsonscan.MustMarshal(form))
			forHTML, _ := json.Marshal(form) // a string always encodes
			all = append(all, form, plain, inside(forHTML), ascii(plain))
		}
	}
	// One that white space begins or ends, as `\table` unescaped, would match ordinary words.
	return append(all[:1], slices.DeleteFunc(all[1:], func(s string) bool {
		return len(s) < minSpelling || s != strings.TrimSpace(s)
	})...)
}

// inside returns what stands between the quotes of a JSON string.
func inside(quoted []byte) string { return string(quoted[1 : len(quoted)-1]) }

// unescaped returns the text that s spells inside a JSON string, or "" if it could not stand there.
func unescaped(s string) (plain string) {
	_ = json.Unmarshal([]byte(`"`+s+`"`), &plain)
	return plain
}

// ascii returns s with JSON's escapes in place of all that is not ASCII.
func ascii(s string) string {
	return jsonscan.Escape(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
