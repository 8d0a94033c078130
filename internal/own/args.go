package own

import (
	"slices"
	"strings"
)

// Invocations returns, for each place where a shell command line runs the named
// command of mem, the words that follow that name.
func Invocations(line, command string) [][]string {
	if !strings.Contains(line, command) {
		return nil
	}
	var found [][]string
	for _, words := range commands(line) {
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
