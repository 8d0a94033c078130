package tokens

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestDenseScriptsCostMoreThanProse(t *testing.T) {
	of := func(unit string) int { return Estimate(string([]rune(strings.Repeat(unit, 1000))[:1000])) }
	prose := of("We should keep the change small, because nobody wants to review it. ")

	assert.InDelta(t, 250, prose, 30)
	assert.Greater(t, of("aGVsbG8gd29ybGQ3Zm9vYmFy"), 2*prose)
	assert.Greater(t, of("请不要提交生成的文件。"), 3*prose)
	assert.Greater(t, of("🙂🚀"), 6*prose)
	assert.Zero(t, Estimate(""))
}

func TestPrefixIsTheLongestThatFits(t *testing.T) {
	const text = "Build 构建 in cmd/mem 🙂 twice"
	for limit := range Estimate(text) {
		prefix := Prefix(text, limit)
		_, next := utf8.DecodeRuneInString(text[len(prefix):])
		assert.True(t, utf8.ValidString(prefix))
		assert.LessOrEqual(t, Estimate(prefix), limit)
		assert.Greater(t, Estimate(text[:len(prefix)+next]), limit)
	}
	assert.Equal(t, text, Prefix(text, Estimate(text)))
}
