package redact

import "strings"

// form is the way in which a name is given its value.
type form int

const (
	unassigned  form = iota
	inCode           // name = value, name: value; a bare word may be a variable
	inSetting        // NAME=value, --name=value, a line of YAML; a bare word is itself
	inProse          // name value, --name value; a bare word may be the next word
	afterCopula      // the name is value
	beside           // a table's next cell, a call's next argument, a default; a plain word is a label
	inClause         // further off, where only a generated value counts
)

// valueStart returns where the name's value starts.
func (n name) valueStart(s string) (int, form) {
	closed := skip(s, skip(s, n.end, backslash, 7), quote, 1)
	for isOneOf(s, closed, "]*") && closed < n.end+12 {
		closed++
	}
	sign := skip(s, closed, blank, 24)
	rest := s[sign:]
	switch {
	case anyWord(rest, strings.HasPrefix, ":= => ?= += .= ::= :::="):
		return skip(s, sign+max(strings.IndexByte(rest, '='), 1)+1, blank, 24), inCode
	case strings.HasPrefix(rest, "string = "): // Go's name type = value
		return sign + len("string = "), inCode
	case strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "::"):
		return 0, unassigned
	case strings.HasPrefix(rest, ":-") && strings.HasSuffix(s[:n.start], "${"),
		anyWord(rest, strings.HasPrefix, "|| ??"):
		return skip(s, sign+2, blank, 4), beside
	case isOneOf(s, sign, "|"):
		return nextCell(s, n.start, sign)
	case isOneOf(s, sign, "=:"):
		at := sign + 1
		if strings.HasPrefix(s[at:], "** ") { // a label in Markdown
			at += 2
		}
		at = skip(s, at, blank, 24)
		if below, form := valueBelow(s, at); s[sign] == ':' && form != unassigned {
			return below, form
		}
		if typed := skip(s, at, letter, 12); s[sign] == ':' && strings.HasPrefix(s[typed:], " = ") { // name: type = value
			return typed + len(" = "), inCode
		}
		return at, n.formOf(s, sign, at)
	case isOneOf(s, n.end, ">") && isOneOf(s, n.start-1, "<"):
		return skip(s, n.end+1, blank|newline, 40), inProse
	}
	if at, form := n.valueField(s); form != unassigned {
		return at, form
	}
	switch {
	case closed > n.end && isOneOf(s, sign, ",)"):
		return n.nextArgument(s, sign)
	case strings.HasPrefix(s[n.end:], "'s "):
		return n.end + len("'s "), inClause
	case strings.HasPrefix(s[n.end:], ", `") && wordBefore(s, n.start) != "": // a sentence, and no call
		return n.quotedValue(s, n.end+len(", "))
	case sign == closed:
		return 0, unassigned
	case strings.HasPrefix(s[n.start:], "--") && closed == n.end:
		return sign, inProse
	}
	return n.afterVerb(s, sign)
}

// formOf tells settings from code, for a name with its sign and its value at the given places.
func (n name) formOf(s string, sign, at int) form {
	capitals := !classesIn(s[n.start:n.end]).has(lower)
	if s[sign] == '=' && sign == n.end {
		if at > sign+1 {
			return unassigned // an empty value, and then another word
		}
		if capitals || s[n.start] == '-' || isOneOf(s, n.start-1, "?&;") {
			return inSetting
		}
	}
	line := skipBack(s, skipBack(s, n.start, word|dot, 64), blank|dash, 40)
	if (line == 0 || !is(s, line-1, alnum|quote) && !isOneOf(s, line-1, "({,;")) && endsLine(s, skip(s, at, ^(blank|newline|backslash), maxValue)) &&
		!isOneOf(s, wordEnd(s, at), ",;") && (s[sign] == ':' || sign == n.end) {
		return inSetting
	}
	return inCode
}

// valueBelow finds a YAML value that starts on the line after its colon, which i follows.
func valueBelow(s string, i int) (int, form) {
	form := inClause
	if isOneOf(s, i, ">|") {
		if i, form = i+1, inSetting; isOneOf(s, i, "+-") {
			i++
		}
	}
	line := skip(s, i, newline, 2)
	if strings.HasPrefix(s[i:], `\n`) {
		line = i + 2
	}
	at := skip(s, line, blank, 40)
	if line == i || at == line || !endsLine(s, wordEnd(s, at)) {
		return 0, unassigned
	}
	return at, form
}

// nextCell finds the cell that follows a bar, in a row of a Markdown table that has the name.
func nextCell(s string, name, bar int) (int, form) {
	at := skip(s, bar+1, blank, 40)
	if !strings.HasPrefix(strings.TrimSpace(lineBefore(s, name, 80)), "|") ||
		!isOneOf(s, skip(s, skip(s, at, ^(blank|newline), maxValue), blank, 80), "|") {
		return 0, unassigned
	}
	return at, beside
}

// valueField finds the value where a name and its value are two fields, as in
// Kubernetes, CloudFormation, Terraform and XML settings.
func (n name) valueField(s string) (int, form) {
	i := n.end
	if strings.HasPrefix(s[i:], "</") {
		i = skip(s, i+2, word, 16)
	}
	field := skip(s, i, ^word, 48)
	end := skip(s, field, word, 20)
	if !hasSuffixFold(s[field:end], "value") {
		return 0, unassigned
	}
	if isOneOf(s, end, ">") && isOneOf(s, field-1, "<") || strings.HasPrefix(s[field:], "--") && is(s, end, blank) {
		return end + 1, beside
	}
	sign := skip(s, skip(s, end, backslash|quote, 8), blank, 24)
	switch {
	case !isOneOf(s, sign, ":="):
		return 0, unassigned
	case classesIn(s[n.start:n.end]).has(lower):
		return skip(s, sign+1, blank, 4), beside
	}
	return skip(s, sign+1, blank, 4), inSetting
}

// valueFieldBefore finds the value in {"value": "V", "name": "NAME"}.
func (n name) valueFieldBefore(s string) (int, bool) {
	const quotes = quote | backslash
	colon := skipBack(s, n.start, quotes|blank, 12) - 1
	if !isOneOf(s, colon, ":") || !anyWord(s[:skipBack(s, colon, quotes, 8)], hasSuffixFold, "name key") {
		return 0, false
	}
	comma := skipBack(s, colon, word|quotes|blank|newline, 64) - 1
	at := skipBack(s, skipBack(s, skipBack(s, comma, quotes, 8), ^(quote|blank|newline), maxValue), quotes, 8)
	colon = skipBack(s, at, blank, 4) - 1
	return at, isOneOf(s, comma, ",") && isOneOf(s, colon, ":") && hasSuffixFold(s[:skipBack(s, colon, quotes, 8)], "value")
}

// nextArgument finds the string in set("name", "value") and in get("name") or "value".
// The comma or the bracket that follows the name is at i.
func (n name) nextArgument(s string, i int) (int, form) {
	if !isOneOf(s, skipBack(s, skipBack(s, n.start, word|dot, 64), quote|backslash|blank, 8)-1, "(") {
		return 0, unassigned
	}
	at := skip(s, i+1, blank, 4)
	if s[i] == ')' {
		if !anyWord(s[at:], strings.HasPrefix, "or || ?? ?:") {
			return 0, unassigned
		}
		at = skip(s, at+2, blank, 4)
	} else if strings.HasPrefix(s[at:], "default=") {
		at += len("default=")
	}
	if !is(s, skip(s, at, backslash, 7), quote) {
		return 0, unassigned
	}
	return at, beside
}

// afterVerb finds the value in "password is V", "key that we use is now V" and
// "password to V". With no verb it is the next word, or as in "key for CI `V`".
func (n name) afterVerb(s string, start int) (int, form) {
	if strings.HasPrefix(s[start:], "to ") {
		return start + len("to "), afterCopula
	}
	direct := anyWord(s[start:skip(s, start, lower, 4)], strings.EqualFold, "for of on is was are")
	for i, words := start, 0; words < 8; words++ {
		if isOneOf(s, i, "(") {
			i++
		}
		end := skip(s, i, word|dot, 40)
		if end == i && (direct || words == 0) {
			if at, form := n.quotedValue(s, i); form != unassigned {
				return at, form
			}
		}
		switch s[i:end] {
		case "is", "was", "are", "be", "to":
			at := afterAdverbs(s, end)
			if direct && s[i:end] != "to" {
				return at, afterCopula
			}
			if v := valueAt(s, at); random(s[v.start:v.end]) {
				return at, inClause
			}
		}
		if isOneOf(s, end, ")") {
			end++
		}
		if strings.HasPrefix(s[end:], ": ") && (direct || s[end-1] == ')') {
			return end + len(": "), inClause
		}
		if end == i || !is(s, end, blank) || s[end-1] == '.' {
			break
		}
		i = end + 1
	}
	return start, inProse
}

// quotedValue finds the value in "rotate the Honeycomb key `V`", whose quote opens at i. Records
// have keys too, so a UUID does not count, nor what an error says that it could not find or add.
func (n name) quotedValue(s string, i int) (int, form) {
	if strings.HasPrefix(s[i:], "“") || strings.HasPrefix(s[i:], "‘") {
		i += len("“")
	} else if !is(s, skip(s, i, backslash, 7), quote) {
		return 0, unassigned
	}
	v := valueAt(s, i)
	if !v.secret(s, hint, inClause) || isUUID(s[v.start:v.end]) ||
		anyWord(wordBefore(s, n.start), strings.EqualFold, "duplicate same missing unknown such") {
		return 0, unassigned
	}
	return i, inClause
}

// afterAdverbs passes over what may stand between a verb that ends at i and its value.
func afterAdverbs(s string, i int) int {
	for range 3 {
		end := skip(s, i+1, lower, 10)
		if !is(s, i, blank) || !anyWord(s[i+1:end], strings.EqualFold, "now still just currently actually set changed reset rotated to this") {
			break
		}
		i = end
	}
	if isOneOf(s, i, ":") {
		return skip(s, i+1, blank|newline, 4)
	}
	return skip(s, i, blank, 4)
}

// valueBefore finds the value in "V is the API key" and "use V as your password".
func (n name) valueBefore(s string) (int, bool) {
	i := n.start
	for range 4 {
		word := wordBefore(s, i)
		if word == "" {
			break
		}
		i -= len(word) + 1
		if verb := wordBefore(s, i); (verb == "is" || verb == "as") && anyWord(word, strings.EqualFold, "the my our your its") {
			end := i - len(verb) - 2
			if !is(s, end, blank) {
				break
			}
			at := skipBack(s, end, ^(blank | newline), maxValue)
			return at, !is(s, skip(s, n.end, blank, 1), letter) || anyWord(s[n.end+1:skip(s, n.end+1, lower, 5)], strings.EqualFold, "for of to in on and when")
		}
	}
	return 0, false
}

// wordBefore returns the word that one space parts from i, or "".
func wordBefore(s string, i int) string {
	if !isOneOf(s, i-1, " ") {
		return ""
	}
	return s[skipBack(s, i-1, alnum, 16) : i-1]
}
