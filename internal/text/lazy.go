package text

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mem-engine/mem/internal/lists"
)

// Set returns a function that tells whether a word is in the list.
func Set(list string) func(string) bool {
	words := sync.OnceValue(func() map[string]bool { return lists.Set(strings.Fields(list)) })
	return func(word string) bool { return words()[word] }
}

// Pattern returns a regular expression that is compiled at its first use, so that it costs a hook's start nothing.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
