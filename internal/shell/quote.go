package shell

import (
	"strings"

	"github.com/mem-engine/mem/internal/lists"
)

// Join returns the command line that a shell reads as the given words.
func Join(words ...string) string { return strings.Join(lists.Map(words, quoted), " ") }

// quoted returns a word that a shell reads as the given text, with no quotes if it needs none.
func quoted(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+,:@"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
