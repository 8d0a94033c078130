package search

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// texts is an index over rows numbered from 1. A text that starts with "$ " is a tool's output.
type texts []string

func (x texts) Last() int64 { return int64(len(x)) }

func (x texts) Match(wanted []string) ([]Key, error) {
	var keys []Key
	for i, text := range x {
		have := " " + string(AppendTerms(nil, text))
		lacks := func(term string) bool { return !strings.Contains(have, strings.TrimSuffix(" "+term+" ", "* ")) }
		if !slices.ContainsFunc(wanted, lacks) {
			role := memory.RoleUser
			if strings.HasPrefix(text, "$ ") {
				role = memory.RoleResult
			}
			keys = append(keys, KeyOf(int64(i+1), role, strings.Count(have, " ")-1))
		}
	}
	return keys, nil
}

// apart puts enough unrelated rows between the texts that none is another's neighbour.
func apart(rows ...string) texts {
	var x texts
	for _, row := range rows {
		x = append(x, row, "ok", "ok", "ok", "ok")
	}
	return x
}

func (x texts) ranker(t testing.TB, query string) *Ranker {
	r, err := New(query, x)
	require.NoError(t, err)
	return r
}

func (x texts) search(t testing.TB, query string) []string {
	r := x.ranker(t, query)
	best := r.Best(50, func(Key) float64 { return 1 })
	slices.SortStableFunc(best, func(a, b Candidate) int {
		return int(1e6 * (b.Score*r.Fit(x[b.Row-1]) - a.Score*r.Fit(x[a.Row-1])))
	})
	var found []string
	for _, c := range best {
		found = append(found, x[c.Row-1])
	}
	return found
}

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		name, query string
		want        []string // the best first
		not         []string
	}{
		{"other endings", "deploying", []string{"we deployed it"}, []string{"we reported it"}},
		{"more of the query", "flaky upload test", []string{"the upload test is flaky", "a flaky test", "one test"}, nil},
		{"prose before tool output", "timeout", []string{"raise the timeout", "$ got a timeout"}, nil},
		{"an identifier before its parts", "retryLimit",
			[]string{"$ func retryLimit() int", "set retry_limit", "the limit on each retry"}, []string{"no limit"}},
		{"a part of an identifier", "limit", []string{"$ func retryLimit() int"}, []string{"unlimited"}},
		{"a path before its file", "store/open.go", []string{"$ /src/store/open.go:12", "see open.go"}, []string{"open the store"}},
		{"a flag", "--force", []string{"$ git push --force", "we force it"}, nil},
		{"a phrase", "do not push", []string{"so do not push it", "we do push, or not", "we push"}, []string{"do not"}},
		{"only fillers", "NOT", []string{"it is not"}, []string{"nothing"}},
		{"the start of a commit id", "3fa9c1d", []string{"$ commit 3fa9c1d07be2"}, []string{"3fa9"}},
		{"no prefix where the word exists", "port", []string{"a port"}, []string{"portable"}},
		{"Japanese", "サンドボックス", []string{"サンドボックス修正テスト", "ブラックボックス"}, []string{"修正"}},
		{"one Chinese character", "身", []string{"用户身份"}, []string{"用户"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The best comes first in the index, where a tie would put it last.
			assert.Equal(t, c.want, apart(slices.Concat(c.want, c.not)...).search(t, c.query))
		})
	}
}

func TestAReplyGainsFromItsQuestion(t *testing.T) {
	x := append(texts{"which queue does billing use?", "Redis is what we picked"}, apart("ok", "we picked a font")...)
	found := x.search(t, "what did we pick for the billing queue")
	assert.Less(t, slices.Index(found, "Redis is what we picked"), slices.Index(found, "we picked a font"))
	assert.NotContains(t, found, "ok", "a neighbour with no word of the query is no match")
}

func TestBestKeepsTheLatestOfEqualRowsThatAreFavoured(t *testing.T) {
	x := apart(slices.Repeat([]string{"same"}, 20)...)
	var rows []int64
	for _, c := range x.ranker(t, "same").Best(3, func(k Key) float64 { return float64(k.Row() % 2) }) {
		rows = append(rows, c.Row)
	}
	assert.Equal(t, []int64{91, 81, 71}, rows)
}

func TestQuote(t *testing.T) {
	long := "First we talked.\nThe staging port is 5000. It was 4000. " + strings.Repeat("More words follow here. ", 9)
	x := apart(long, "a port")

	r := x.ranker(t, "what is the staging port?")
	quote := r.Quote(long, 45)
	assert.Equal(t, "The staging port is 5000. It was 4000.", quote)
	assert.InDelta(t, 1, r.Coverage(quote), 1e-9)

	assert.InDelta(t, 0.33, x.ranker(t, "which port has the cheapest bananas?").Coverage(long), 0.02)

	line := strings.Repeat("filler ", 50) + "staging " + strings.Repeat("filler ", 50)
	quote = x.ranker(t, "staging").Quote(line, 40)
	assert.Equal(t, "…filler staging filler filler filler fi…", quote)
}

func TestCoverageWithoutSpaces(t *testing.T) {
	x := apart("数据库使用PostgreSQL，因为需要全文检索。", "データベースはSQLiteを使います。", "배포는 금요일에 합니다.")
	for question, answered := range map[string]bool{
		"数据库是什么？": true, "为什么使用PostgreSQL？": true, "データベースは何ですか": true, "배포는 언제 합니까?": true,
		"数据库的管理员密码是什么？": false,
	} {
		assert.Equal(t, answered, x.ranker(t, question).Coverage(strings.Join(x, " ")) > 0.55, question)
	}
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{"", `"`, "a/b.go", "don't", "NOT", "身份 in May", "x_.y::Z"} {
		f.Add(seed, "see a/b.go. Don't! 用户身份"+seed)
	}
	f.Fuzz(func(t *testing.T, query, text string) {
		text = strings.ToValidUTF8(text, "")
		x := texts{text}
		r := x.ranker(t, query)
		require.Equal(t, len(x.search(t, query)) > 0, !r.Empty() && r.Score(text) > 0, "the index and the text agree")
		quote := r.Quote(text, 12)
		require.True(t, utf8.ValidString(quote))
		require.LessOrEqual(t, utf8.RuneCountInString(quote), 12)
		require.LessOrEqual(t, r.Coverage(text), 1+1e-9)
		prose.Periods(query, time.Time{}, time.Time{})
	})
}

func TestTheIndexGivesTheSharesThatATextHas(t *testing.T) {
	t.Parallel()
	texts := []string{"raise the retry limit", "retryLimit is 3 in 4f2a9c1d", "nothing of it", "uploads fail"}
	r := Among("upload retryLimit 4f2a", texts)
	assert.Equal(t, []string{"upload", "retrylimit", "4f2a"}, r.Words())
	for i, text := range texts {
		assert.Equal(t, r.Shares(text), r.RowShares(int64(i+1)), text)
	}
}
