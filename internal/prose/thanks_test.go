package prose

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyThanks(t *testing.T) {
	for _, message := range []string{
		"hell yeah that's awesome", "perfect, thanks!", "Niiiice 🎉", "sweeeet", "you nailed it", "This is exactly what I wanted. Thank you so much!",
		"thanks for the quick fix", "great job on the parser", "the new page looks great", "wow, you are a wizard", "works like a charm",
		"Much better, thanks", "well done", "merci beaucoup", "谢谢",
	} {
		assert.True(t, OnlyThanks(message), message)
		assert.Equal(t, GoesOn, ReplyOf(message), message)
	}
	for _, message := range []string{
		"", "yes", "push", "great, commit", "nice push it", "perfect, do it", "make it nice", "thanks, now the docs", "nice but slow", "not good",
		"looks good?", "is it good", "great, what now", "the second one looks good", "the blue is better", "2 is great", "nice /commit",
		"thanks for that now add tests", "great, the footer is broken", "love it and ship it", "that would be great", "you broke it",
		"perfect, now the other one", "thanks\nrebase",
	} {
		assert.False(t, OnlyThanks(message), message)
	}
}
