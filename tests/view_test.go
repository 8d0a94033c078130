package tests

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
)

// pagePath writes the project's page, and returns where it is.
func (u *user) pagePath(args ...string) string {
	u.t.Helper()
	return decoded[struct{ Path string }](u, append([]string{"view"}, args...)...).Path
}

// pageSource returns the project's page.
func (u *user) pageSource() string {
	u.t.Helper()
	page, err := os.ReadFile(u.pagePath())
	require.NoError(u.t, err)
	return string(page)
}

// pageText returns the words of the project's page.
func (u *user) pageText() string {
	u.t.Helper()
	return html.UnescapeString(regexp.MustCompile(`(?s)<style>.*</style>|<script>.*</script>|<[^>]*>`).ReplaceAllString(u.pageSource(), ""))
}

func TestViewWritesAPrivateFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.Contains(t, u.fails(1, "view"), "run `mem update`")
	u.ok("update", u.save(firstDay()))

	inStore, named := u.pagePath(), u.pagePath("--out", "pages/a b.html")
	assert.Equal(t, filepath.Join(u.store, "cache", "app", "view.html"), inStore)
	assert.Equal(t, filepath.Join(u.dir, "pages", "a b.html"), named)
	assert.Equal(t, inStore+"\n", u.ok("view"))
	for _, path := range []string{inStore, named} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
	assert.Contains(t, u.fails(1, "view", "--out", "pages"), "not a regular file")
}

func TestPageFollowsCorrections(t *testing.T) {
	t.Parallel()
	u := exampleUser(t)
	cents, pnpm := u.entryWith("1-rules", "integer cents"), u.entryWith("1-rules", "pnpm")
	u.ok("retract", cents.ID)
	u.ok("pin", pnpm.ID)
	u.ok("pin", "--global", "Answer in short sentences.")

	page := u.pageSource()
	assert.NotContains(t, page, cents.ID)
	pinned, rest, _ := strings.Cut(page[strings.Index(page, `id="_pins"`):], "</section>")
	assert.Contains(t, pinned, "Answer in short sentences.")
	assert.Contains(t, pinned, "It leaves a second lockfile", "a pinned entry keeps its evidence")
	assert.NotContains(t, rest, `id="entry-`+pnpm.ID, "and is not listed twice")
}

func TestPageSaysWhatIsBehind(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("ingest", u.save(newSession("one", "2026-03-02").says("Always use yarn in this repository.")))
	assert.Contains(t, u.pageText(), "This memory has not been made yet.")

	u.ok("extract")
	u.ok("synthesize")
	assert.NotContains(t, u.pageText(), "Run mem update")

	// The project's memory now has an entry that its query's has lost.
	u.ok("ingest", u.save(newSession("two", "2026-03-09").says("Always use pnpm instead of yarn in this repository.")))
	u.ok("extract")
	memory, _, _ := strings.Cut(u.pageText(), "Each standing query")
	assert.Contains(t, memory, "This memory has input still to read.")
	assert.Contains(t, memory, "one.jsonl:1")
}

func TestPageShowsAModelsWork(t *testing.T) {
	t.Parallel()
	u, server := extractedFive(t, 0, 1, 2, 3, 4)
	server.script(func(r chatRequest) string {
		if r.number == 1 {
			return gated("add [1]: The ledger service runs billing.", "continue")
		}
		return gated("", "end")
	})
	u.ok("synthesize")
	assert.NotContains(t, u.pageText(), "Run mem update")
	memory, _, _ := strings.Cut(u.pageText(), "Each standing query")
	assertInOrder(t, memory, "a9, cache, deploy", "The ledger service runs billing.", "From the query B-upper", facts[0].text, "one.jsonl:1")

	server.script(func(chatRequest) string { return "I would rather not." })
	u.ok("ingest", u.save(newSession("two", "2026-03-03").says(aside)))
	u.fails(1, "extract")
	assertInOrder(t, u.pageText(), "The last run failed", "scripted", "0 turns of 1", "failed on a bad reply")
}

func TestPageSaysHowManyRunsItLeavesOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.configure(authQuery)
	for i := range 13 {
		u.ok("update", u.save(newSession(fmt.Sprint("s", i), "2026-03-02").says("Carry on.")))
	}
	_, runs, _ := strings.Cut(u.pageSource(), `id="runs-auth"`)
	assert.Equal(t, 10, strings.Count(runs, "<figure"))
	assert.Contains(t, runs, "3 older runs left out")
}

func TestPageOfARealHistory(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", testenv.Corpus(t, "session-bridge"))
	page := u.pageSource()

	ids := map[string]int{}
	for _, id := range regexp.MustCompile(` id="([^"]+)"`).FindAllStringSubmatch(page, -1) {
		ids[id[1]]++
	}
	for _, link := range regexp.MustCompile(` href="#?([^"]*)"`).FindAllStringSubmatch(page, -1) {
		assert.Equal(t, 1, ids[link[1]], "the link to %s leads to one place", link[1])
	}
	for _, query := range u.queryIDs() {
		for _, entry := range decoded[levels.View](u, "show", query).Entries {
			assert.Equal(t, 1, ids["entry-"+query+"-"+entry.ID], entry.Text)
		}
	}
	assert.NotContains(t, page, "no stored row")
}

func TestForgetReachesThePage(t *testing.T) {
	t.Parallel()
	u := exampleUser(t)
	path := u.pagePath()
	require.Contains(t, u.pageSource(), "second lockfile")

	u.ok("forget", "--text", "second lockfile", "--yes")
	assert.NoFileExists(t, path)
	page := u.pageSource()
	assert.NotContains(t, page, "second lockfile")
	assert.Contains(t, page, "integer cents")
}
