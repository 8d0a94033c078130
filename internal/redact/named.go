package redact

import (
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
)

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
		{"credential", "secret", hint},
		{"auth", "secret", hint},
		{"key", "key", hint},
		{"honeycomb-team", "key", likely},
	} {
		list = append(list, rule{w.text, w.find})
	}
	return list
}

// name is an identifier or a flag that holds a secret word.
type name struct {
	start, end    int
	before, after string // the parts around the word
	plural        bool
}

// find finds the value given to the name around s[start:end].
func (w secretWord) find(s string, start, end int) span {
	plural := isOneOf(s, end, "sS") && !is(s, end+1, letter)
	if plural {
		end++
	}
	if is(s, end, lower) {
		return span{}
	}
	n := name{start: skipBack(s, start, word, 64), end: skip(s, end, word, 32), plural: plural}
	n.before, n.after = strings.TrimRight(s[n.start:start], "_-"), s[end:n.end]
	if at, form := n.valueStart(s); form != unassigned {
		if found := w.judge(s, n, at, form); found.end > 0 {
			return found
		}
	}
	if at, ok := n.valueBefore(s); ok {
		return w.judge(s, n, at, beside)
	}
	if at, ok := n.valueFieldBefore(s); ok {
		return w.judge(s, n, at, beside)
	}
	return span{}
}

// judge returns the value at the given place, if the name makes it a secret.
func (w secretWord) judge(s string, n name, at int, form form) span {
	strength, ok := w.strengthIn(n, s)
	if !ok || form == inProse && n.before == "ht" { // a user's name follows the file .htpasswd
		return span{}
	}
	if strength == hint && form == inProse && (!w.isAllOf(n) && (s[n.start] == '-' || is(s, n.start, upper)) || isHeldOut(s, n.start)) {
		form = inClause // a flag, a variable or "my key", and so no mere word of a sentence
	}
	v := valueAt(s, at)
	if n.plural && w.text != "credential" {
		// A plural mostly names a count or a collection, so only a value that speaks for itself counts.
		if v = itemAt(s, skip(s, at, blank, 4)); form == afterCopula || form == inSetting {
			form = beside
		} else if form != inProse || strength != hint {
			form = inClause
		}
	}
	if form == inProse && s[n.start] != '-' && !v.quoted && strings.ContainsFunc(s[v.start:v.end], prose.IsUnspaced) {
		return span{} // the sentence goes on
	}
	if !v.secret(s, strength, form) && !n.isFlagFor(s, v, strength, form) || placeholder(s[v.start:v.end]) || strings.HasPrefix(s[v.start:], marker) {
		return span{}
	}
	found := v.span(s, w.kind)
	found.listed = n.plural
	return found
}

// isFlagFor reports whether the name is a flag that is given v as its secret. Quotes leave no
// doubt of that, whatever the words. A secret that is no password must be a phrase, with a space in it.
func (n name) isFlagFor(s string, v value, strength strength, form form) bool {
	text := s[v.start:v.end]
	isFlag := s[n.start] == '-' && (form == inProse || form == inSetting) && !anyWord(n.before, hasSuffixFold, "-no -ask -prompt -skip")
	return isFlag && v.isArgument(s) && len(text) >= 4 && !isEnvName(text) &&
		(strength == password || strength == likely && classesIn(text).has(blank))
}

// isAllOf reports whether the name is the word alone.
func (w secretWord) isAllOf(n name) bool {
	return n.end-n.start == len(w.text) || n.plural && n.end-n.start == len(w.text)+1
}

// isHeldOut reports whether the word at i is spoken of as in "this key" and "my Mapbox key".
func isHeldOut(s string, i int) bool {
	const determiners = "my our this these"
	before := wordBefore(s, i)
	return anyWord(before, strings.EqualFold, determiners) ||
		before != "" && anyWord(wordBefore(s, i-len(before)-1), strings.EqualFold, determiners)
}

// strengthIn weighs the word by the rest of the name. It reports false for a
// name that is about a secret, or about another sense of the word.
func (w secretWord) strengthIn(n name, s string) (strength, bool) {
	whole := s[n.start:n.end]
	if w.text == "key" && w.isAllOf(n) {
		return loneKey(wordBefore(s, n.start))
	}
	if anyWord(n.after, containsFold, "id name file path dir url uri hash sha digest type count usage limit len print version ref addr") ||
		anyWord(n.before, hasSuffixFold, "public pub publishable page next continuation sync cancel by com") {
		return hint, false
	}
	capitals := !classesIn(whole).has(lower)
	switch {
	case whole == "PASS": // a test's verdict
		return hint, false
	case w.text == "key":
		if anyWord(n.before, hasSuffixFold, secretKeys) {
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

// secretKeys are the words that make a key a secret one.
const secretKeys = "api secret access private auth account encryption signing master license licence app client subscription"

// loneKey weighs the word "key" by the word before it, as in "the API key".
func loneKey(before string) (strength, bool) {
	if anyWord(before, strings.EqualFold, secretKeys) {
		return likely, true
	}
	return hint, !anyWord(before, strings.EqualFold,
		"public publishable cache gpg pgp host idempotency primary foreign partition sort unique lookup map object storage row")
}

// secret reports whether v looks enough like a secret, given its name's strength.
func (v value) secret(s string, strength strength, form form) bool {
	text := s[v.start:v.end]
	classes := classesIn(text)
	if !v.quoted && (expression(text) && (form != inSetting || strength != password || classes.has(dot) || classes.has(other))) {
		return false
	}
	generated := len(text) >= 16 && classes&^tokenChar == 0 && (random(text) || isUUID(text))
	chosen := strength == password && len(text) >= 6 && !classes.has(blank) && !technical(text)
	switch {
	case strength == hint:
		return generated && form != inProse && !isHash(text) && strings.Count(text, "-") <= 4 && !classes.has(dot)
	case form == inClause:
		return generated && !isHash(text)
	case form == beside:
		return generated && !isHash(text) || chosen && uncommon(text)
	case form == inProse || form == afterCopula:
		return generated && !isHash(text) || chosen && (uncommon(text) || classes == digit || v.quoted && classes == lower)
	case strength == likely:
		return generated || len(text) >= 8 && !classes.has(blank) && uncommon(text) && (v.quoted || form == inSetting) && !technical(text)
	case v.quoted:
		return len(text) >= 4 && !isEnvName(text) && (!classes.has(blank) || !is(text, 0, upper|blank) && !containsFold(text, "password") && classes&dot == 0 && !strings.ContainsAny(text, "+:{%"))
	}
	return utf8.RuneCountInString(text) >= 4 && (form == inSetting || uncommon(text) && !technical(text))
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
