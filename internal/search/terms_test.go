package search

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/lists"
)

func index(text string) string { return strings.TrimSpace(string(AppendTerms(nil, text))) }

func TestIndex(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"stems, once each", "Running runs; it ran.", "run it"},
		{"camel case", "parseHTTPDate", "parsehttpd pars http date"},
		{"a plural acronym", "userIDs", "userid user id"},
		{"snake case", "MAX_RETRY_COUNT", "maxretrycount max retri count"},
		{"outer underscores", "__init__ _", "init"},
		{"a path", "a/b.go", "a b ab go bgo"},
		{"a flag", "--dry-run", "dri run dryrun"},
		{"a full stop is no joiner", "one. two", "one two"},
		{"clitics", "don’t touch Ann's, we'll l'eau", "dont touch ann we l eau"},
		{"case and accents", "CAFÉ cafe\u0301 Straße ПРИВЕТ", "cafe strass привет"},
		{"full-width letters", "ＧＯ", "go"},
		{"Chinese around Latin", "身份gen-itgc后", "身 身份 份 gen itgc genitgc 后"},
		{"half-width kana", "ﾊﾞｸﾞ", "バ バグ グ"},
		{"Korean", "서버를", "서 서버 버 버를 를"},
		{"encoded data", strings.Repeat("aB3", 20), strings.Repeat("ab3", 13) + "a"},
		{"no words", "\"* -> \xff", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.want, index(c.text))
			assert.Equal(t, c.want, index(c.text), "from the cache")
		})
	}
}

func FuzzIndex(f *testing.F) {
	for _, seed := range []string{"a/b.go", "don't", "用户身份gen-itgc后", "½ ﷺ İ", "_A_b__C", "x::y’"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for term := range strings.SplitSeq(string(AppendTerms(nil, text)), " ") {
			require.True(t, utf8.ValidString(term))
			require.LessOrEqual(t, len(term), maxTerm)
			require.False(t, strings.ContainsFunc(term, func(r rune) bool {
				return r < utf8.RuneSelf && (r < 'a' || r > 'z') && (r < '0' || r > '9')
			}), "%q", term)
		}
	})
}

func TestParse(t *testing.T) {
	var got []string
	for _, clause := range Parse("Why doesn't db/openFile run, or ran --dry-run 身份证?") {
		forms := lists.Map(clause.Forms, func(f Form) string { return fmt.Sprintf("{%v %v}", f.Terms, f.Likeness) })
		got = append(got, fmt.Sprint(clause.Literal, forms, clause.Filler))
	}
	assert.Equal(t, []string{
		"why[{[whi] 1}] true",
		"doesn't[{[doesnt] 1}] true",
		"db/openfile[{[db openfil dbopenfile] 1} {[db open file] 0.6} {[dbopenfil] 0.8} {[openfil] 0.6}] false",
		"run[{[run] 1}] false",
		"or[{[or] 1}] true",
		"dry-run[{[dri run dryrun] 1} {[dri run] 0.6} {[dryrun] 0.8}] false",
		"身份[{[身份] 1}] false",
		"份证[{[份证] 1}] false",
	}, got)
}
