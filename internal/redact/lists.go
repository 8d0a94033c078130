package redact

import "strings"

// itemAt reads the value of a list that starts at i, past the bracket or the bullet that opens it.
func itemAt(s string, i int) value {
	if isOneOf(s, i, "[") && !strings.HasPrefix(s[i:], marker) {
		i++
	}
	if i = skip(s, i, blank|newline, 40); isOneOf(s, i, "-*") && is(s, i+1, blank) {
		i += 2
	}
	v := valueAt(s, i)
	if comma := strings.IndexByte(s[v.start:v.end], ','); comma >= 0 {
		v.end = v.start + comma
	}
	return v
}

// next returns the secret that follows this one in a list.
func (secret span) next(s string) span {
	if !secret.listed {
		return span{}
	}
	i := skip(s, skip(s, secret.end, quote|backslash, 8), blank, 2)
	if isOneOf(s, i, "(") { // "(staging)"
		i = skip(s, skip(s, i+1, word|blank, 24)+1, blank, 2)
	} else if anyWord(s[i:skip(s, i, lower, 4)], strings.EqualFold, "for in") {
		i = skip(s, skip(s, skip(s, i, lower, 4)+1, word, 24), blank, 2)
	}
	if isOneOf(s, i, ",") {
		i = skip(s, i+1, blank, 2)
	}
	if i >= len(s) {
		return span{}
	}
	if end := skip(s, i, lower, 4); is(s, end, blank) && anyWord(s[i:end], strings.EqualFold, "and or") {
		i = end
	}
	v, strength := itemAt(s, i), likely
	if secret.kind == "password" && !strings.Contains(s[secret.end:v.start], "\n") {
		strength = password
	}
	if !v.secret(s, strength, beside) || placeholder(s[v.start:v.end]) {
		return span{}
	}
	found := v.span(s, secret.kind)
	found.listed = true
	return found
}

// findHeaders finds the first generated value that is left in NAME_HEADERS=a=value,b=value.
func findHeaders(s string, _, i int) span {
	if i = skip(s, i, quote|backslash|blank, 8); !isOneOf(s, i, "=:") {
		return span{}
	}
	i = skip(s, i+1, quote|backslash|blank, 8)
	for range maxPasses - 1 {
		sign := skip(s, i, word, 64)
		if sign == i || !isOneOf(s, sign, "=") {
			break
		}
		at := sign + 1
		if scheme := skip(s, at, letter, 8); strings.HasPrefix(s[scheme:], "%20") {
			at = scheme + len("%20")
		}
		v := value{start: at, end: skip(s, at, tokenChar, maxValue)}
		if v.secret(s, likely, inClause) && !placeholder(s[v.start:v.end]) && !hasSuffixFold(s[i:sign], "id") {
			return v.span(s, "key")
		}
		end := v.end
		if strings.HasPrefix(s[end:], marker) {
			end = skip(s, end+len(marker), word, 32) + 1
		}
		if !isOneOf(s, end, ",") {
			break
		}
		i = skip(s, end+1, blank, 1)
	}
	return span{}
}
