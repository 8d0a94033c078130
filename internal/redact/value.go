package redact

import (
	"strings"
	"unicode/utf8"
)

// maxValue is how far the end of a value is looked for before it is judged.
const maxValue = 256

// value is what stands where a secret might: after a name, a flag or a phrase.
type value struct {
	start, end int
	quoted     bool
}

// valueAt reads the quoted string or the bare word at i. The quotes may
// themselves be escaped, as in JSON inside JSON.
func valueAt(s string, i int) value {
	i = min(i, len(s)) // a caller may step over a sign that the text ends before
	opening := skip(s, i, backslash, 7)
	if !is(s, opening, quote) {
		return value{i, wordEnd(s, i), false}
	}
	delimiter, start := s[i:opening+1], opening+1
	end := start
	for ; end < min(len(s), start+maxValue) && !is(s, end, newline); end++ {
		if strings.HasPrefix(s[end:], delimiter) {
			return value{start, end, true}
		}
		if s[end] == '\\' && len(delimiter) == 1 {
			end++
		}
	}
	// The string was cut off, is very long, or the quote closed an earlier one.
	return value{start, wordEnd(s, start), false}
}

// closing is the punctuation that may follow a word.
const closing = ".,;:)]}"

// bareEnd returns the end of the unquoted word of ASCII at i, without the punctuation
// of the sentence or the code around it.
func bareEnd(s string, i int) int { return bareEndWith(s, i, func(rune) bool { return false }) }

// bareEndWith is like bareEnd, for a word that may also have the other characters that takes accepts.
func bareEndWith(s string, i int, takes func(rune) bool) int {
	end := i
	for end < i+maxValue && is(s, end, ^(blank|newline|quote|backslash)) && !startsField(s, end) {
		if s[end] < utf8.RuneSelf {
			end++
		} else if r, size := utf8.DecodeRuneInString(s[end:]); takes(r) {
			end += size
		} else {
			break
		}
	}
	for end > i && isOneOf(s, end-1, closing) {
		end--
	}
	return end
}

// startsField reports whether the next field of a query, a connection string
// or a call begins at i, or a closing tag, or the target of a Markdown link.
func startsField(s string, i int) bool {
	if !isOneOf(s, i, "&;,<") {
		return s[i] == ']' && isOneOf(s, i+1, "(")
	}
	name := skip(s, i+1, word|blank, 32)
	return name > i+2 && isOneOf(s, name, "=") || isOneOf(s, i+1, "&/")
}

// isArgument reports whether v is in the quotes that make one argument of several words.
// Where a quote only ends a string of code, as in "--password " + p + " -v", it is not.
func (v value) isArgument(s string) bool {
	return v.quoted && s[v.start-1] != '`' && !isOneOf(s, v.start, " \t+.,;)") && !is(s, v.end-1, blank)
}

// span returns the value as a secret of the given kind.
func (v value) span(s, kind string) span {
	if v.end-v.start > maxValue-8 && !v.quoted {
		v.end = skip(s, v.end, tokenChar, unlimited)
	}
	return span{start: v.start, end: v.end, kind: kind}
}

// placeholder reports whether v stands for a secret without being one.
func placeholder(v string) bool {
	return v == "" || reference(v) || masked(v) || strings.Contains(v, marker) ||
		strings.Contains(v, "...") || strings.Contains(v, "…") || strings.HasPrefix(v, "--") ||
		!random(v) && (anyWord(v, containsFold, "your example placeholder redacted changeme change-me change_me _here -here") ||
			anyWord(v, strings.EqualFold, notSecrets))
}

// notSecrets are the words that follow a secret's name in code and documentation.
const notSecrets = "true false null none nil undefined yes no on off empty required optional hidden unset todo " +
	"string str text bytes bool boolean int number any unknown varchar secretstr include omit same-origin inherit read write " +
	"password passwd pass pwd passphrase secret token key apikey api_key api-key value"

// reference reports whether v is a variable, a template or a file that supplies the secret.
func reference(v string) bool {
	switch v[0] {
	case '$':
		name := v[1:skip(v, 1, alnum|underscore, maxValue)]
		return name == "" && isOneOf(v, 1, "{(") || !classesIn(name).has(letter|digit) && !is(v, 1+len(name), other) ||
			hasPrefixFold(v, "$env:")
	case '<':
		return strings.Contains(v, ">") || classesIn(v[1:])&^(letter|dash|underscore) == 0
	case '%':
		return len(v) <= 4 || isOneOf(v, 1, "([") || v[len(v)-1] == '%'
	case '{', '[', '(':
		return !random(v) || strings.HasPrefix(v, "{{")
	case '/':
		return !random(v) || strings.Contains(v, ".")
	}
	return strings.Contains(v, "${") || strings.Contains(v, "{{") ||
		anyWord(v, strings.HasPrefix, "./ ../ ~/ #{ op:// env: env( vault: arn: http:// https:// ENC[")
}

// masked reports whether v is mostly the filler that hides or stands for a secret.
func masked(v string) bool {
	filler := strings.Count(v, "x") + strings.Count(v, "X") + strings.Count(v, "*") + 3*strings.Count(v, "•")
	return 2*filler > len(v)
}

// expression reports whether the unquoted v reads as code: a call, an index, a
// selector, a type, or a name made of words.
func expression(v string) bool {
	v = strings.TrimLeft(v, "&*!@:+")
	name := skip(v, 0, alnum|underscore|dot, maxValue)
	if !is(v, 0, letter|underscore) || random(v[:name]) {
		return false
	}
	if name < len(v) {
		return isOneOf(v, name, "([<{") || anyWord(v[name:], strings.HasPrefix, "?. !. :: ->")
	}
	classes := classesIn(v)
	return !classes.has(digit) && (classes&(underscore|dot) != 0 || classesIn(v[1:]).has(letter)) ||
		classes.has(dot) && is(v, strings.LastIndexByte(v, '.')+1, letter)
}

// random reports whether v looks generated rather than written: it has a long
// stretch in which letters, digits and cases alternate more than in names.
func random(v string) bool {
	length, changes := 0, 0
	for i := range len(v) {
		before, this := classOf(v[max(i-1, 0)]), classOf(v[i])
		switch {
		case this&alnum == 0:
			continue
		case before&alnum == 0 || before == this || before == upper && this == lower:
		case before == lower && this == upper && is(v, i+1, lower) && is(v, i+2, lower) && is(v, i+3, lower): // camelCase
		default:
			changes++
		}
		length++
	}
	run := longestRun(v, alnum)
	return run >= 10 && changes >= 4 && 9*changes >= length || run >= 16 && classesIn(v).has(digit) && changes >= 1 && !wordy(v) ||
		run >= 28 && changes >= 2
}

// wordy reports whether v is made of words: at most a few digits, and letters in one case or in camelCase.
func wordy(v string) bool {
	digits := 0
	for i := range len(v) {
		if is(v, i, digit) {
			digits++
		}
	}
	return digits <= 4 && longestRun(v, lower) >= 4 && longestRun(v, lower) < 16 && longestRun(v, upper) <= 5
}

func longestRun(v string, c class) int {
	longest := 0
	for i := 0; i < len(v); i++ {
		end := skip(v, i, c, unlimited)
		longest, i = max(longest, end-i), end
	}
	return longest
}

// uncommon reports whether v is no plain word or number: it mixes letters with
// digits or signs, as a chosen password does.
func uncommon(v string) bool {
	classes := classesIn(v)
	return (classes&letter != 0 || hasForeignWord(v)) && (classes.has(digit) || strings.ContainsAny(v, "!@#$%^&*+~") && !classes.has(blank))
}
