package text

import (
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
