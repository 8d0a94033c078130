package marker

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/shell"
)

// SessionFolder is where mem keeps a handover, from the top of a checkout.
const SessionFolder = ".claude/state/session/"

// IsMemFile reports whether a slash-separated path is where mem keeps a contract,
// a handover or a session's context.
func IsMemFile(name string) bool {
	base := path.Base(name)
	return base == "skill-contract.md" || base == "session-context.md" || strings.Contains(name, SessionFolder)
}

// RunsMem reports whether a shell command line runs mem anywhere in it. Quoted
// text and here-documents that merely name mem do not count.
func RunsMem(line string) bool {
	return strings.Contains(line, "mem") && slices.ContainsFunc(shell.Unquoted(line), isMem)
}

// wrappers are the words that can come before a command's name.
var wrappers = [...]string{"env", "command", "exec", "time", "timeout", "nice", "nohup", "sudo", "xargs", "if", "then", "else", "do", "!", "{"}

// isMem reports whether the words of a simple command run mem.
func isMem(words []string) bool {
	for i, word := range words {
		switch name, rest := strings.TrimSuffix(path.Base(word), ".exe"), words[i+1:]; {
		case word == "", strings.Contains(word, "="), slices.Contains(wrappers[:], word):
		case word[0] == '-', word[0] >= '0' && word[0] <= '9': // a wrapper's argument
		case name == "go":
			return len(rest) > 1 && rest[0] == "run" && strings.HasSuffix(path.Clean(rest[1]), "cmd/mem")
		case name == "sh", name == "bash", name == "zsh":
			return len(rest) > 1 && strings.HasSuffix(rest[0], "c") && RunsMem(rest[1])
		default:
			return name == "mem"
		}
	}
	return false
}

// Invocations returns, for each place where a shell command line runs the named
// command of mem, the words that follow that name.
func Invocations(line, command string) [][]string {
	if !strings.Contains(line, command) {
		return nil
	}
	var found [][]string
	for _, words := range shell.Unquoted(line) {
		if !isMem(words) {
			continue
		}
		if i := slices.Index(words, command); i >= 0 {
			found = append(found, words[i+1:])
		} else if last := words[len(words)-1]; len(last) < len(line) { // sh -c '…'
			found = append(found, Invocations(last, command)...)
		}
	}
	return found
}
