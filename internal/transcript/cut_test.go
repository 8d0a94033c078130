package transcript

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/text"
)

func TestNoCutLeavesPartOfASecret(t *testing.T) {
	// Any five characters of the secret hold one of the parts.
	secret, parts := "gh"+"p_Zq8Xw3Lm5Vn7Bk2Jh4Gf6Ds9Ap1Oi0UyTrEw", regexp.MustCompile(`Zq8|Xw3|Lm5|Vn7|Bk2|Jh4|Gf6|Ds9|Ap1|Oi0|UyT|rEw`)
	for _, filler := range []string{"a line\n", "word ", "é,"} {
		for _, c := range []cut{cutOutput, cutListing} {
			for n := 0; n < 1400; n += 7 {
				near, far := strings.Repeat(filler, n/len(filler)), strings.Repeat(filler, 3000)
				assert.NotRegexp(t, parts, c.apply(near+secret+" "+far))
				assert.NotRegexp(t, parts, c.apply(far+secret+" "+near))
				assert.NotRegexp(t, parts, c.apply(far+"\nerror: "+near[:len(near)/len(filler)/4*len(filler)]+secret+"\n"+far))
			}
		}
	}
}

func TestTextIsMadeSafe(t *testing.T) {
	for in, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m \x1b(Bplain":                  "red plain",
		"\x1b]0;title\aa\x1b]8;;http://x\x1b\\b\x1b":        "ab",
		"a\r\nb\rc\x00\x7f\u0085\u202e\td":                  "a\nb\nc\td",
		"a\xffb":                                            "a\ufffdb",
		"see ," + strings.Repeat("iVBORw0KGgo/", 50) + " x": "see ,[base64] x",
		strings.Repeat("=", 300):                            strings.Repeat("=", 300),
	} {
		assert.Equal(t, want, storable(in))
	}
}

func FuzzCut(f *testing.F) {
	f.Add("é\x1b[1m error: x\r\n", "a.go:1:2: b\n", uint8(90))
	f.Add("iVBORw0KGgo/", "\xff", uint8(200))
	f.Fuzz(func(t *testing.T, repeated, middle string, n uint8) {
		half := strings.Repeat(repeated, int(n))
		got := cutOutput.apply(half + middle + half)
		require.True(t, utf8.ValidString(got))
		require.Equal(t, text.Printable(got), got)
		require.Less(t, len(got), 8000)
	})
}
