package redact

import (
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// secretFlag is a flag that takes a secret in some commands, and something else in others.
type secretFlag struct {
	// flag ends in a space unless its value is joined to it.
	flag, kind string
	// commands are parts of the command line before the flag, any of which will do.
	commands []string
}

// commandRules find secrets by their place in a command line.
func commandRules() []rule {
	list := []rule{
		{" -u ", findUserFlag},
		{" --user ", findUserFlag},
		{" -b ", findCookieFlag},
		{" --cookie ", findCookieFlag},
		{"--from-literal", findLiteral},
		{"secrets set ", findSettings},
		{"echo ", findPiped},
		{"printf ", findPiped},
		{"<<<", findHereString},
		{"htpasswd -", findBatchPassword},
	}
	for _, f := range []secretFlag{
		{" -p ", "password", []string{"sshpass", " login", "mongo ", "mongosh", "mongodump", "mongorestore", "cqlsh", "twine "}},
		{" -p", "password", []string{"mysql", "mariadb", "sshpass", "7z "}},
		{" -P ", "password", []string{"sqlcmd", "bcp ", "zip ", "ipmitool"}},
		{" -a ", "password", []string{"redis-cli", "redis-benchmark", "valkey-cli"}},
		{" AUTH ", "password", []string{"redis-cli", "valkey-cli"}},
		{" -w ", "password", []string{"ldap", "security add-"}},
		{" -b ", "secret", []string{"secret set"}},
		{" -b", "secret", []string{"secret set"}},
		{" --body ", "secret", []string{"secret set"}},
		{" --value ", "secret", []string{"secret set", "SecureString"}},
		{" login ", "token", []string{"vault", "cargo"}},
	} {
		list = append(list, rule{f.flag, f.find})
	}
	return list
}

// commandBefore returns the part of a simple command that precedes i.
func commandBefore(s string, i int) string {
	line := lineBefore(s, i, 160)
	return line[strings.LastIndexAny(line, "|;&")+1:]
}

func (f secretFlag) find(s string, start, end int) span {
	command := commandBefore(s, start+1)
	if s[start:end] != f.flag || !text.ContainsAny(command, f.commands...) {
		return span{}
	}
	v := valueAt(s, end)
	// A plain word that stands apart may be the next of a sentence about the command.
	apart := is(s, v.start-1, blank) && !strings.HasSuffix(command, "sshpass ") && !strings.Contains(command, "docker login")
	if word := s[v.start:v.end]; apart && (!uncommon(word) && !random(word) && !v.isArgument(s) || strings.Contains(command, "sshpass")) {
		return span{}
	}
	return argument(s, v, f.kind)
}

// argument returns a command's argument as a secret, unless it only stands for one.
func argument(s string, v value, kind string) span {
	if word := s[v.start:v.end]; len(word) < 4 || word[0] == '-' || placeholder(word) || strings.HasPrefix(s[v.start:], marker) {
		return span{}
	}
	return v.span(s, kind)
}

// findUserFlag finds the password in curl's -u user:password.
func findUserFlag(s string, start, end int) span {
	v := valueAt(s, end)
	_, password, _ := strings.Cut(s[v.start:v.end], ":")
	if placeholder(password) || strings.Contains(s[v.start:v.end], marker) || !strings.Contains(s[max(0, start-maxValue):end], "curl ") ||
		classesIn(password) == digit {
		return span{}
	}
	return span{start: v.end - len(password), end: v.end, kind: "password"}
}

// findCookieFlag finds the cookies that curl is given.
func findCookieFlag(s string, start, end int) span {
	if !strings.Contains(s[max(0, start-maxValue):end], "curl ") {
		return span{}
	}
	return findCookie(s, start, skip(s, end, quote|backslash, 4))
}

// findLiteral finds the value in kubectl's "create secret --from-literal=name=value".
func findLiteral(s string, start, end int) span {
	sign := skip(s, skip(s, end+1, quote, 1), word|dot, 64)
	if !isOneOf(s, sign, "=") || !strings.Contains(s[max(0, start-maxValue):start], "create secret") {
		return span{}
	}
	v := valueAt(s, sign+1)
	if !uncommon(s[v.start:v.end]) {
		return span{}
	}
	return argument(s, v, "secret")
}

// findSettings finds the first value that is left in "secrets set A=value B=value".
func findSettings(s string, _, i int) span {
	for range 16 {
		sign := skip(s, i, word, 64)
		if !isOneOf(s, sign, "=") {
			break
		}
		v := valueAt(s, sign+1)
		if found := argument(s, v, "secret"); found.end > 0 && uncommon(s[v.start:v.end]) {
			return found
		}
		i = skip(s, skip(s, v.end, ^(blank|newline), 8), blank, 4)
	}
	return span{}
}

// readsSecret reports whether a command takes a secret on its standard input.
func readsSecret(command string) bool {
	return text.ContainsAny(command, "password-stdin", "token-stdin", "key-stdin", "--with-token", "--with-api-key", "--passphrase-fd",
		"chpasswd", "passwd --stdin", "sudo -S", "secret set", "secret put", "secret create", "secrets create")
}

// findPiped finds what echo or printf hands to a command that reads a secret.
func findPiped(s string, _, at int) span {
	for _, option := range [...]string{"-n ", "%s ", "'%s' ", `"%s" `} {
		if strings.HasPrefix(s[at:], option) {
			at += len(option)
		}
	}
	v := valueAt(s, at)
	bar := skip(s, v.end, quote|backslash|blank, 12)
	if !isOneOf(s, bar, "|") {
		return span{}
	}
	command := s[bar+1 : skip(s, bar+1, ^newline, 160)]
	if end := strings.IndexAny(command, "|;&"); end >= 0 {
		command = command[:end]
	}
	if !readsSecret(command) {
		return span{}
	}
	return argument(s, v, "password")
}

// findHereString finds what a shell's <<< hands to a command that reads a secret.
func findHereString(s string, start, end int) span {
	if !readsSecret(commandBefore(s, start)) {
		return span{}
	}
	return argument(s, valueAt(s, skip(s, end, blank, 2)), "password")
}

// findBatchPassword finds the password in "htpasswd -b [file] user password".
func findBatchPassword(s string, _, i int) span {
	var operands [3]value
	count, batch, ended := 0, false, false
	for i, words := i-1, 0; words < 8 && count < len(operands) && !ended; words++ {
		v := valueAt(s, i)
		switch text := s[v.start:v.end]; {
		case strings.HasPrefix(text, "-") && count == 0:
			batch = batch || strings.Contains(text, "b")
		case classesIn(text) != digit || count > 0: // not the cost that -C takes
			operands[count] = v
			count++
		}
		if i = v.end; v.quoted {
			i += v.start - skipBack(s, v.start-1, backslash, 7)
		} else if strings.HasPrefix(s[v.start:], marker) {
			return span{}
		}
		next := skip(s, i, blank, 4)
		ended = next == i || endsLine(s, i) || isOneOf(s, next, "|;&>)") || strings.HasPrefix(s[next:], "2>")
		i = next
	}
	if !batch || count < 2 {
		return span{}
	}
	// The file may be left out, and in a sentence the words run on past the command.
	v, hasFile := operands[count-1], strings.ContainsAny(s[operands[0].start:operands[0].end], "./")
	if second := operands[1]; !hasFile && uncommon(s[second.start:second.end]) && !uncommon(s[v.start:v.end]) && !ended {
		v = second
	}
	if hasFile && count < 3 || !ended && !hasFile && !uncommon(s[v.start:v.end]) {
		return span{}
	}
	return argument(s, v, "password")
}
