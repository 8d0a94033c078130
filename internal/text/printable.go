package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
)

// Printable returns s without what a terminal would act on, or what a model would
// read and a person could not see. That is every [Invisible] character, but for
// the few that shape an emoji or the letters of a script such as Persian.
func Printable(s string) string {
	// An emoji may be followed by a selector and a joiner. A longer run could spell a message.
	const mostShapers = 2
	room := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf && !Invisible(r):
			room = 0
		case !Invisible(r):
			room = mostShapers
		case shapes(r) && room > 0:
			room--
		default:
			return -1
		}
		return r
	}, s)
}

// PrintableFile is like [Printable], but leaves Windows line endings as they are.
func PrintableFile(s string) string {
	return strings.Join(lists.Map(strings.Split(s, "\r\n"), Printable), "\r\n")
}

// Invisible reports whether r is a control character other than newline and tab,
// or one that Unicode says to draw as nothing, such as a tag or a mark that reorders text.
func Invisible(r rune) bool {
	if r <= unicode.MaxLatin1 {
		const softHyphen = 0xad
		return r != '\n' && r != '\t' && unicode.IsControl(r) || r == softHyphen
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// shapes reports whether r is a joiner, or chooses between a symbol's two looks.
func shapes(r rune) bool { return unicode.Is(unicode.Join_Control, r) || r == 0xfe0e || r == 0xfe0f }
