package redact

import "strings"

// class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	dash
	underscore
	dot
	base64Sign
	blank
	newline
	quote
	backslash
	other

	letter    = lower | upper
	alnum     = letter | digit
	word      = alnum | dash | underscore
	base64    = alnum | base64Sign
	tokenChar = word | dot | base64Sign
)

// unlimited is the limit of a skip that may go as far as the text does.
const unlimited = 1 << 30

var classTable = func() (table [256]class) {
	for c := range table {
		table[c] = other
	}
	for kind, members := range map[class]string{
		lower:      "abcdefghijklmnopqrstuvwxyz",
		upper:      "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
		digit:      "0123456789",
		dash:       "-",
		underscore: "_",
		dot:        ".",
		base64Sign: "+/=",
		blank:      " \t",
		newline:    "\n\r",
		quote:      "\"'`",
		backslash:  `\`,
	} {
		for _, c := range members {
			table[c] = kind
		}
	}
	return table
}()

func classOf(c byte) class { return classTable[c] }

// is reports whether s has a byte of the class at i, which may be out of range.
func is(s string, i int, c class) bool { return 0 <= i && i < len(s) && classOf(s[i])&c != 0 }

// isOneOf reports whether s has one of the given bytes at i, which may be out of range.
func isOneOf(s string, i int, set string) bool {
	return 0 <= i && i < len(s) && strings.IndexByte(set, s[i]) >= 0
}

// skip returns the end of the run of the class that starts at i, at most limit bytes on.
func skip(s string, i int, c class, limit int) int {
	for ; limit > 0 && is(s, i, c); limit-- {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i, at most limit bytes back.
func skipBack(s string, i int, c class, limit int) int {
	for ; limit > 0 && is(s, i-1, c); limit-- {
		i--
	}
	return i
}

// classesIn returns the kinds of byte that s holds.
func classesIn(s string) (c class) {
	for i := range len(s) {
		c |= classOf(s[i])
	}
	return c
}

func (c class) has(all class) bool { return c&all == all }

// startsWord reports whether a word can start at i. The last character of an
// escape (\n, %3D, a terminal colour) does not join it to what precedes.
func startsWord(s string, i int) bool {
	return !is(s, i-1, alnum) || is(s, i-2, backslash) || isOneOf(s, i-3, "%") ||
		s[i-1] == 'm' && isOneOf(s, skipBack(s, i-1, digit, 3)-1, "[;")
}

// endsLine reports whether only blanks or a comment follow i on its line, which
// may end in an escaped newline.
func endsLine(s string, i int) bool {
	i = skip(s, i, blank, 40)
	return i == len(s) || isOneOf(s, i, "\r\n#") || is(s, i, backslash) && isOneOf(s, i+1, "nr")
}

// lineBefore returns the part of i's line that precedes it, at most limit bytes.
func lineBefore(s string, i, limit int) string { return s[skipBack(s, i, ^newline, limit):i] }

func toLower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// hasPrefixFold is strings.HasPrefix without regard to the case of ASCII letters.
// With strings.EqualFold in its place, redaction takes a tenth longer.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if toLower(s[i]) != toLower(prefix[i]) {
			return false
		}
	}
	return true
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && hasPrefixFold(s[len(s)-len(suffix):], suffix)
}

func containsFold(s, part string) bool {
	for i := range len(s) - len(part) + 1 {
		if hasPrefixFold(s[i:], part) {
			return true
		}
	}
	return false
}

// anyWord reports whether match(s, w) holds for a word w of a list with spaces between.
func anyWord(s string, match func(s, w string) bool, list string) bool {
	for list != "" {
		var w string
		if w, list, _ = strings.Cut(list, " "); match(s, w) {
			return true
		}
	}
	return false
}
