package text_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/internal/text"
)

func TestPrintable(t *testing.T) {
	assert.Equal(t, "a[2Jb\n\tcdé", text.Printable("a\x1b[2Jb\r\n\tc\u009b\u202ed\x00é"))
}

func TestCutCountsCharacters(t *testing.T) {
	assert.Equal(t, "日本", text.Cut("日本語", 2))
	assert.Equal(t, "日本語", text.Cut("日本語", 3))
	assert.Empty(t, text.Cut("abc", 0))
}

func TestShorten(t *testing.T) {
	assert.Equal(t, "one…", text.Shorten("one two", 5))
	assert.Equal(t, "one two", text.Shorten("one two", 7))
}

func TestCount(t *testing.T) {
	assert.Equal(t, "1 entry", text.Count(1, "entry"))
	assert.Equal(t, "2 entries", text.Count(2, "entry"))
	assert.Equal(t, "0 rows", text.Count(0, "row"))
}

func TestNumber(t *testing.T) {
	assert.Equal(t, "999", text.Number(999))
	assert.Equal(t, "1,002,030", text.Number(1_002_030))
}
