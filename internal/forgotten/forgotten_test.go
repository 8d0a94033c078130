package forgotten

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScrub(t *testing.T) {
	for _, c := range []struct{ forget, text, want string }{
		{"blue heron", "the blue heron, a blue heron", "the [forgotten], a [forgotten]"},
		{"blue heron", "Blue\n\t HERON", "[forgotten]"},
		{"blue heron", "a blue hero", "a blue hero"},
		{" Ärger\n", "İ kein ärger İ", "İ kein [forgotten] İ"},
		{`say "<hi>"`, `{"cmd":"say \"<hi>\""}`, `{"cmd":"[forgotten]"}`},
		{`pa\"ss\\word`, `it is pa"ss\word`, "it is [forgotten]"},
		{"Zoë 🦆", `{"name":"Zo\u00eb \ud83e\udd86"}`, `{"name":"[forgotten]"}`},
		{"R&D <x>", `{"team":"R\u0026D \u003cx\u003e"}`, `{"team":"[forgotten]"}`},
		{"Zoë", "to Zoe\u0308.pdf", "to [forgotten].pdf"},
		{"Zoe\u0308", "to Zoë", "to [forgotten]"},
		{"ΟΔΥΣΣΕΑΣ IŞIK", "Οδυσσεας Işık", "[forgotten]"},
		{"\u202a+44 7700\u202c", "call +44 7700", "call [forgotten]"},
		{`\table`, `not able, \table`, "not able, [forgotten]"},
		{`\\\\`, `a\\b`, `a\\b`},
		{"gott", "mein gott", "…"},
		{" ", "a b", "a b"},
	} {
		assert.Equal(t, c.want, New(c.forget).Scrub(c.text))
	}
}

func TestMarksDoNotHoldTheText(t *testing.T) {
	stored, err := json.Marshal(New("blue heron"))
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "heron")
	assert.NotEqual(t, New("blue heron")[0].Digest, New("blue heron")[0].Digest, "equal texts must not be told by equal sums")

	var marks Marks
	require.NoError(t, json.Unmarshal(stored, &marks))
	assert.True(t, marks.In("no", "one blue heron"))
}

func FuzzScrub(f *testing.F) {
	f.Add("before ", "the text", " after")
	f.Add("aa", "aaa", "a")
	f.Fuzz(func(t *testing.T, before, text, after string) {
		if text = strings.TrimSpace(text); text == "" || text == "…" || !utf8.ValidString(before) || !utf8.ValidString(text) {
			t.Skip()
		}
		marks := New(text)
		require.True(t, marks.In(before+text+after))
		require.NotContains(t, marks.Scrub(before+text+after), text)
	})
}
