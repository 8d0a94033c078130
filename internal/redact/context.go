package redact

import "strings"

// contextRules find secrets by their place in a URL, a header or a statement of SQL.
func contextRules() []rule {
	return []rule{
		{"://", findURLPassword},
		{"authorization", findAuthorization},
		{"auth=(", findPair},
		{"basicauth(", findPair},
		{"bearer ", findBearer},
		{"cookie:", findCookie},
		{"_headers", findHeaders},
		{"sig=", findSignature},
		{"signature=", findSignature},
		{"identified by ", findSQLPassword},
		{"password '", func(s string, start, end int) span { return findSQLPassword(s, start, end-1) }},
	}
}

// findURLPassword finds the password in scheme://user:password@host, or a token in the user's place.
func findURLPassword(s string, _, start int) span {
	end := start
	for end < start+maxValue && is(s, end, ^(blank|newline|quote|backslash)) && !isOneOf(s, end, "/<>,") {
		end++
	}
	at := strings.LastIndexByte(s[start:end], '@')
	if at < 0 {
		return span{}
	}
	user, password, ok := strings.Cut(s[start:start+at], ":")
	switch {
	case strings.HasSuffix(user, marker[:len(marker)-1]):
		_, password, _ = strings.Cut(password, ":")
	case !ok && len(user) >= 20 && random(user) && !placeholder(user):
		return span{start: start, end: start + at, kind: "token"}
	}
	if placeholder(password) || password == "x-oauth-basic" {
		return span{}
	}
	return span{start: start + at - len(password), end: start + at, kind: "password"}
}

// findAuthorization finds the credentials in an Authorization header, however it is quoted.
func findAuthorization(s string, _, end int) span {
	i := skip(s, end, backslash|quote|blank, 8)
	if isOneOf(s, i, "]") {
		i = skip(s, i+1, blank, 1)
	}
	if !isOneOf(s, i, ":=,") {
		return span{}
	}
	i = skip(s, i+1, backslash|quote|blank, 12)
	scheme := s[i:skip(s, i, letter|dash, 12)]
	known := anyWord(scheme, strings.EqualFold, "bearer basic token bot apikey api-key key negotiate ntlm oauth") && is(s, i+len(scheme), blank)
	if known {
		i = skip(s, i+len(scheme), blank, 4)
	}
	v := value{start: i, end: bareEnd(s, i)}
	text := s[v.start:v.end]
	encoded := strings.EqualFold(scheme, "basic") && len(text)%4 == 0 && classesIn(text)&^base64 == 0 && classesIn(text[min(1, len(text)):]).has(letter)
	literal := (random(text) || known && uncommon(text)) && !expression(text)
	if len(text) < 8 || placeholder(text) || !encoded && !literal {
		return span{}
	}
	return v.span(s, "authorization")
}

// findPair finds the password in auth=("user", "password").
func findPair(s string, _, i int) span {
	comma := skip(s, i, ^(blank | newline | other), 64)
	v := valueAt(s, skip(s, comma+1, blank, 2))
	if !isOneOf(s, comma, ",") || !v.quoted || !uncommon(s[v.start:v.end]) {
		return span{}
	}
	return argument(s, v, "password")
}

func findBearer(s string, _, start int) span {
	v := value{start: start, end: bareEnd(s, start)}
	if text := s[v.start:v.end]; len(text) < 16 || placeholder(text) || !random(text) && !isUUID(text) {
		return span{}
	}
	return v.span(s, "authorization")
}

// findCookie finds the first value in a Cookie header that looks generated, and takes the header from there on.
func findCookie(s string, _, i int) span {
	var found span
	for range 32 {
		sign := skip(s, skip(s, i, blank, 2), word|dot, 64)
		if !isOneOf(s, sign, "=") {
			break
		}
		end := sign + 1
		for end < sign+4096 && is(s, end, tokenChar|other) && !isOneOf(s, end, ";:") {
			end++
		}
		if text := s[sign+1 : end]; len(text) >= 16 && random(text) && !placeholder(text) {
			if found.end == 0 {
				found = span{start: sign + 1, kind: "cookie"}
			}
			found.end = end
		}
		if i = end + 1; !isOneOf(s, end, ";") {
			break
		}
	}
	return found
}

// findSignature finds the signature that makes a URL a credential.
func findSignature(s string, start, end int) span {
	if !isOneOf(s, skipBack(s, start, word, 16)-1, "?&") {
		return span{}
	}
	v := value{start: end, end: bareEnd(s, end)}
	if text := s[v.start:v.end]; len(text) < 20 || placeholder(text) || !random(text) {
		return span{}
	}
	return v.span(s, "signature")
}

// findSQLPassword finds the string in IDENTIFIED BY 'password' and PASSWORD 'password'.
func findSQLPassword(s string, start, end int) span {
	v := valueAt(s, end)
	// In small letters the keyword may be a part of a sentence, which quotes a phrase.
	inSQL := !classesIn(s[start:end]).has(lower) && v.isArgument(s)
	if text := s[v.start:v.end]; !v.quoted || placeholder(text) || classesIn(text).has(blank) && !inSQL {
		return span{}
	}
	return v.span(s, "password")
}
