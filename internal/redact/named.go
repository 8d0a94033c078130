package redact

import "strings"

// strength says how surely a name calls its value a secret.
type strength int

const (
	hint     strength = iota // the value must look random
	likely                   // the value must be no plain word or name
	password                 // anything that is not code or a placeholder
)

// secretWord is a word that gives a name its meaning.
type secretWord struct {
	text, kind string
	strength   strength
}

func namedRules() []rule {
	var list []rule
	for _, w := range []secretWord{
		{"password", "password", password},
		{"passphrase", "password", password},
		{"passcode", "password", password},
		{"passwd", "password", password},
		{"pass", "password", likely},
		{"pwd", "password", likely},
		{"secret", "secret", likely},
		{"token", "token", likely},
		{"credentials", "secret", hint},
		{"credential", "secret", hint},
		{"auth", "secret", hint},
		{"key", "key", hint},
	} {
		list = append(list, rule{w.text, w.find})
	}
	return list
}

// name is an identifier or a flag that holds a secret word.
type name struct {
	start, end    int
	before, after string // the parts around the word
}

// find finds the value given to the name around s[start:end].
func (w secretWord) find(s string, start, end int) span {
	if is(s, end, lower) {
		return span{}
	}
	n := name{start: skipBack(s, start, word, 64), end: skip(s, end, word, 32)}
	n.before, n.after = strings.TrimRight(s[n.start:start], "_-"), s[end:n.end]
	at, form := n.valueStart(s)
	if form == unassigned {
		return span{}
	}
	strength, ok := w.strengthIn(n, s[n.start:n.end])
	if !ok {
		return span{}
	}
	v := valueAt(s, at)
	if !v.secret(s, strength, form) || placeholder(s[v.start:v.end]) || strings.HasPrefix(s[v.start:], marker) {
		return span{}
	}
	return v.span(s, w.kind)
}

// strengthIn weighs the word by the rest of the name. It reports false for a
// name that is about a secret, or about another sense of the word.
func (w secretWord) strengthIn(n name, whole string) (strength, bool) {
	if anyWord(n.after, containsFold, "id name file path dir url uri hash sha digest type count usage limit len print version ref addr") ||
		anyWord(n.before, hasSuffixFold, "public pub publishable page next continuation sync cancel by com") {
		return hint, false
	}
	capitals := !classesIn(whole).has(lower)
	switch {
	case whole == "PASS": // a test's verdict
		return hint, false
	case w.text == "key":
		if anyWord(n.before, hasSuffixFold, "api secret access private auth account encryption signing master license app client subscription") {
			return likely, true
		}
		return hint, capitals && n.before != "" && !anyWord(n.before, hasSuffixFold, "cache gpg idempotency") || n.before == "" && n.after == ""
	case classesIn(n.after)&letter != 0:
		return hint, true
	case w.text == "pass" || w.text == "pwd" || w.text == "secret":
		if capitals && n.before != "" && whole != "OLDPWD" {
			return password, true
		}
	}
	return w.strength, true
}

// form is the way in which a name is given its value.
type form int

const (
	unassigned form = iota
	inCode          // name = value, name: value; a bare word may be a variable
	inSetting       // NAME=value, --name=value, a line of YAML; a bare word is itself
	inProse         // the name is value, --name value; a bare word may be the next word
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
	case strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, "=>"):
		return skip(s, sign+2, blank, 24), inCode
	case strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "::"):
		return 0, unassigned
	case isOneOf(s, sign, "=:"):
		at := sign + 1
		if strings.HasPrefix(s[at:], "** ") { // a label in Markdown
			at += 2
		}
		at = skip(s, at, blank, 24)
		if typed := skip(s, at, letter, 12); s[sign] == ':' && strings.HasPrefix(s[typed:], " = ") { // name: type = value
			return typed + len(" = "), inCode
		}
		return at, n.formOf(s, sign, at)
	case isOneOf(s, n.end, ">") && isOneOf(s, n.start-1, "<"):
		return n.end + 1, inProse
	case sign == closed:
		// Kubernetes and its like give a variable's name and value as two fields.
		field := skip(s, skip(s, sign, ^(word|newline), 2), blank|newline|quote, 48)
		if strings.HasPrefix(s[field:], "value") && !classesIn(s[n.start:n.end]).has(lower) {
			if colon := skip(s, field+len("value"), quote, 1); isOneOf(s, colon, ":") {
				return skip(s, colon+1, blank, 4), inSetting
			}
		}
		return 0, unassigned
	case strings.HasPrefix(s[n.start:], "--") && closed == n.end:
		return sign, inProse
	}
	return afterVerb(s, sign)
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
		!isOneOf(s, bareEnd(s, at), ",;") && (s[sign] == ':' || sign == n.end) {
		return inSetting
	}
	return inCode
}

// afterVerb finds the value in "password is V", "key for staging is V" and "password to V".
func afterVerb(s string, i int) (int, form) {
	if strings.HasPrefix(s[i:], "to ") {
		return i + len("to "), inProse
	}
	qualified := anyWord(s[i:skip(s, i, lower, 4)], strings.EqualFold, "for of on")
	for range 6 {
		end := skip(s, i, word|dot, 40)
		if verb := s[i:end]; verb == "is" || verb == "was" {
			if isOneOf(s, end, ":") {
				end++
			}
			if strings.HasPrefix(s[end:], " now ") {
				end += len(" now")
			}
			return skip(s, end, blank, 4), inProse
		}
		if !qualified || !is(s, end, blank) {
			break
		}
		i = end + 1
	}
	return i, inProse
}

// secret reports whether v looks enough like a secret, given its name's strength.
func (v value) secret(s string, strength strength, form form) bool {
	text := s[v.start:v.end]
	classes := classesIn(text)
	if !v.quoted && (expression(text) && (form != inSetting || strength != password || classes.has(dot) || classes.has(other))) {
		return false
	}
	generated := len(text) >= 16 && classes&^tokenChar == 0 && (random(text) || isUUID(text))
	switch {
	case strength == hint:
		return generated && form != inProse && !isHash(text) && strings.Count(text, "-") <= 4 && !classes.has(dot)
	case form == inProse:
		return generated && !isHash(text) || strength == password && len(text) >= 6 && !classes.has(blank) && (uncommon(text) || classes == digit || v.quoted && classes == lower) && !technical(text)
	case strength == likely:
		return generated || len(text) >= 8 && !classes.has(blank) && uncommon(text) && (v.quoted || form == inSetting) && !technical(text)
	case v.quoted:
		return len(text) >= 4 && !isEnvName(text) && (!classes.has(blank) || !is(text, 0, upper|blank) && !containsFold(text, "password") && classes&dot == 0 && !strings.ContainsAny(text, "+:{%"))
	}
	return len(text) >= 4 && (form == inSetting || uncommon(text) && !technical(text))
}

func isUUID(v string) bool {
	return len(v) == 36 && v[8] == '-' && v[13] == '-' && v[18] == '-' && v[23] == '-'
}

// isHash reports whether v has the form of a git sha.
func isHash(v string) bool { return len(v) == 40 && strings.Trim(v, "0123456789abcdef") == "" }

// isEnvName reports whether v is the name of an environment variable.
func isEnvName(v string) bool { return classesIn(v) == upper|underscore }

// technical reports whether v is a term that has digits and is said of secrets.
func technical(v string) bool {
	return len(v) < 20 && anyWord(strings.TrimPrefix(v, "*"), hasPrefixFold,
		"0x base64 base32 sha1 sha2 sha5 sha- md5 argon2 pbkdf2 aes utf8 utf-8 uint int32 int64 oauth2 ed25519 1password")
}
