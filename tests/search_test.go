package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// found returns the texts that a search finds, the best first.
func (u *user) found(args ...string) []string {
	u.t.Helper()
	texts := []string{}
	for _, match := range decoded[[]levels.Match](u, append([]string{"search"}, args...)...) {
		texts = append(texts, match.Text)
	}
	return texts
}

func TestSearchTakesAnyTextLiterally(t *testing.T) {
	t.Parallel()
	wanted := map[string]string{
		"サンドボックス":   "サンドボックス修正テスト",
		"itgc":      "用户身份gen-itgc后",
		"身份":        "用户身份gen-itgc后",
		"서버":        "배포 전에 서버를 멈춘다",
		"a/b.go":    "the fault is in a/b.go today",
		"don't":     "please don’t wait",
		"--flag":    "pass --flag to it",
		"NOT":       "it is NOT NULL there",
		`"`:         `a lone " mark`,
		"=>":        "map(x => y)",
		"migrating": "the migration ran twice",
		"cafe":      "the Café page",
		"retry":     "raise maxRetryCount",
	}
	s := newSession("one", "2026-03-02").says("a flag, and b can go")
	for _, text := range wanted {
		s.says(text)
	}
	u := newUser(t)
	u.ok("ingest", u.save(s))

	for query, text := range wanted {
		if texts := u.found("--", query); assert.NotEmpty(t, texts, query) {
			assert.Equal(t, text, texts[0], query)
		}
	}
	for _, query := range []string{"", " ", "'; DROP TABLE rows; --", "x* OR (y NEAR/2 z", "terms:q^", "\xff", strings.Repeat("word", 9000)} {
		assert.Equal(t, 0, u.run("search", "--", query).code, query)
	}
	assert.Equal(t, "[]\n", u.ok("search", "--json", ""))
	assert.Equal(t, "Nothing matches.\n", u.ok("search", "zeppelin"))
}

func TestSearchFilters(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("ingest",
		u.save(newSession("s1", "2026-03-02").says("widget asked").runs("make widget", "ok").replies("widget answered")),
		u.save(newSession("s10", "2026-03-05").says("widget later")))

	for flags, want := range map[string][]string{
		"--role user":                            {"widget asked", "widget later"},
		"--role assistant,call":                  {"widget answered", "make widget"},
		"--since 2026-03-03":                     {"widget later"},
		"--until 2026-03-02 --role user":         {"widget asked"},
		"--session s1 --role user":               {"widget asked"},
		"--session s10 --since 2026-03-05":       {"widget later"},
		"--since 2026-03-03 --until 2026-03-04":  {},
		"--since 2026-03 --role user --limit 99": {"widget asked", "widget later"},
	} {
		assert.ElementsMatch(t, want, u.found(append(strings.Fields(flags), "widget")...), flags)
	}
	assert.Len(t, u.found("widget", "--limit", "1"), 1)
	assert.Equal(t, "widget later", u.found("widget on 5 March")[0], "a date in the query favours its rows")

	assert.Contains(t, u.fails(2, "search", "x", "--role", "boss"), `--role "boss"`)
	assert.Contains(t, u.fails(2, "search", "x", "--since", "soon"), `--since "soon"`)
	assert.Contains(t, u.fails(2, "search", "x", "--since", "2026-03-04", "--until", "2026-03-01"), "later than")
	assert.Contains(t, u.fails(2, "search", "x", "--level", "3"), "--level")
	assert.Contains(t, u.fails(2, "search", "x", "--limit", "0"), "--limit")
	assert.Contains(t, u.fails(1, "search", "x", "--session", "zz"), `session "zz"`)
	assert.Contains(t, u.fails(1, "search", "x", "--session", "s"), "give more of its id")
}

func TestSearchFindsEntriesAtTheirEvidence(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path := u.save(firstDay())
	u.ok("update", path)

	for level, query := range map[memory.Level]string{memory.L1: "1-rules", memory.L2: ""} {
		match := decoded[[]levels.Match](u, "search", "never npm", "--level", fmt.Sprint(level))[0]
		view := decoded[levels.View](u, strings.Fields("show "+query)...)
		assert.Equal(t, []any{level, view.SHA, view.Entries[0].ID, path, 1}, []any{match.Level, match.SHA, match.ID, match.Source, match.Line})
	}
	assert.Empty(t, u.found("never npm", "--level", "2", "--role", "result"))
	assert.Len(t, u.found("never npm", "--level", "0"), 1)
}

func TestRepeatsOfATextComeAfterOtherMatches(t *testing.T) {
	t.Parallel()
	s := newSession("one", "2026-03-02").runs("make lint-all --fix", "ok")
	for range 12 {
		s.runs("make lint", "ok")
	}
	u := newUser(t)
	u.ok("ingest", u.save(s))
	assert.ElementsMatch(t, []string{"make lint", "make lint-all --fix"}, u.found("lint")[:2])
}

// BenchmarkSearch times the real binary on real sessions and on ten times as
// many, for queries of each costly kind, by words and then by meaning too.
//
//	go test ./tests -run '^$' -bench 'Search' -benchtime 21x
func BenchmarkSearch(b *testing.B) {
	source := testenv.Corpus(b, "entire-cli")
	queries := [][]string{
		{"identifier", "ReadFile"},
		{"question", "why does the test fail after a commit"},
		{"common", "go test file error run cmd return if err nil the and"},
		{"filtered", "--role", "user", "--since", "2020-01-01", "test in February"},
		{"no-words", "()"},
	}
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dx", times), func(b *testing.B) {
			u, dir := newUser(b), source
			if times > 1 {
				dir = b.TempDir()
				makeHistory(b, source, dir, times*int(folderSize(b, source)))
			}
			u.ok("update", dir)
			for _, query := range queries {
				require.NotEmpty(b, u.found(query[1:]...))
				b.Run(query[0], func(b *testing.B) { u.timeEach(b, nil, append([]string{"search"}, query[1:]...)...) })
			}
			b.Run("meaning", func(b *testing.B) {
				u.configure("[search]\nembeddings = %q\n", testenv.EmbeddingModel(b))
				u.ok("update", dir)
				for _, query := range queries {
					require.Empty(b, u.run(append([]string{"search"}, query[1:]...)...).stderr)
					b.Run(query[0], func(b *testing.B) { u.timeEach(b, nil, append([]string{"search"}, query[1:]...)...) })
				}
			})
		})
	}
}
