package text

import (
	"regexp"
	"strings"
	"sync"
)

// Set returns a function that tells whether a word is in the list.
func Set(list string) func(string) bool {
	words := sync.OnceValue(func() map[string]bool {
		m := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			m[word] = true
		}
		return m
	})
	return func(word string) bool { return words()[word] }
}

// Pattern returns a regular expression that is compiled at its first use, so that it costs a hook's start nothing.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
