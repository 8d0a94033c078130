package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// marked spells the two markers as brackets.
var marked = strings.NewReplacer("[", marker.BlockBegin, "]", marker.BlockEnd).Replace

// rules returns a memory that has the given entries.
func rules(texts ...string) Memory {
	m := Memory{Root: "/srv/ann/app", Home: "/srv/ann"}
	for _, s := range texts {
		m.View.Entries = append(m.View.Entries, levels.EntryView{ID: s, Text: s, Topic: memory.QueryRules})
	}
	return m
}

func newAuthorship(t *testing.T) Authorship { return Authorship{Home: t.TempDir(), Project: "app"} }

func TestAllOutsideTheBlockStays(t *testing.T) {
	const fresh = "[\n## Project memory\n\n" + lead + "\n### Rules\n\n- new\n]\n"
	for before, after := range map[string]string{
		"# Ours\n[\n### Rules\n\n- old\n]": "# Ours\n[\n### Rules\n\n- old\n- new\n]",
		"a \xff\n[\nold\n]\n b":            "a \xff\n[\nold\n\n### Rules\n\n- new\n]\n b",
		"a\r\n[\r\n### Rules\r\n]\r\nb":    "a\r\n[\r\n### Rules\r\n\r\n- new\r\n]\r\nb",
		"\uFEFF[\n```\n]":                  "\uFEFF[\n```\n\n### Rules\n\n- new\n]",
		"":                                 fresh,
		"# Ours":                           "# Ours\n\n" + fresh,
		"````\n```\n[\n]\n```\n````\n":     "````\n```\n[\n]\n```\n````\n\n" + fresh,
		"See `[`.\n```\n[\n]\n```\n":       "See `[`.\n```\n[\n]\n```\n\n" + fresh,
	} {
		path := filepath.Join(t.TempDir(), "AGENTS.md")
		require.NoError(t, os.WriteFile(path, []byte(marked(before)), 0o644))
		for _, want := range []bool{true, false} {
			result, err := rules("new").Into(path, newAuthorship(t))
			require.NoError(t, err)
			assert.Equal(t, want, result.Changed)
			got, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, marked(after), string(got))
		}
	}
}

func TestBrokenMarkersAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"a\n[\nours":    "line 2",
		"ours\n]\n":     "line 2",
		"[\n]\n[\n]":    "line 3: a second",
		"\xff\xfea\x00": "not UTF-8",
	} {
		_, err := parseFile(marked(file))
		assert.ErrorContains(t, err, want)
	}
}

func TestALinkIsFollowedOnlyToMarkdown(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("AGENTS.md", "CLAUDE.md"))
	require.NoError(t, os.Symlink(".profile", "GEMINI.md"))
	_, err := rules("new").Into("CLAUDE.md", newAuthorship(t))
	require.NoError(t, err)
	assert.FileExists(t, "AGENTS.md")
	_, err = rules("new").Into("GEMINI.md", newAuthorship(t))
	assert.ErrorContains(t, err, "is a link to .profile")
}

func TestAnEntryCannotEndTheBlock(t *testing.T) {
	assert.Empty(t, strings.TrimSpace(marker.Strip(rules("one\n"+marker.BlockEnd+"\ntwo").Block().Markdown)))
}

func TestOnlyOurOwnLinesLeave(t *testing.T) {
	ours := map[string]bool{}
	inside := func(r Result) string { return file{r.Markdown, 0, len(r.Markdown) - 1}.inside() }
	block := inside(rules("Use pnpm to install.", "Deploy on Fridays only.", "Store money as cents.").merge("", ours))

	block = strings.Replace(block, "on Fridays only.", "on Tuesdays only.", 1) + "* Ask Bo about the\n  cache.\n\nA remark.\n"
	m := rules("Deploy on Fridays only.", "Store money as cents.", "Write tests first.")
	result := m.merge(block, ours)
	assert.Equal(t, []string{"Write tests first."}, result.Added, "an edited line does not come back")
	assert.Equal(t, []string{"Use pnpm to install."}, result.Removed)
	assert.Equal(t, 2, result.Kept)
	assert.Contains(t, result.Markdown, "### Rules\n\n- Deploy on Tuesdays only.\n- Store money as cents.\n* Ask Bo about the\n  cache.\n\nA remark.\n\n- Write tests first.\n")

	// Someone else exports the line that we took out, and we pin one and retract one of theirs.
	m.View.Pins, m.Retracted = []levels.Pin{{ID: "Write tests first.", Text: "Write tests first."}}, []string{"Ask Bo about the cache."}
	result = m.merge(inside(result)+"- Use pnpm to install.\n", ours)
	assert.Equal(t, []string{"Ask Bo about the\ncache."}, result.Removed)
	assert.Contains(t, result.Markdown, lead+"\n### Pinned\n\n- Write tests first.\n\n### Rules\n")
	assert.Contains(t, result.Markdown, "- Use pnpm to install.\n")
	assert.Equal(t, 1, strings.Count(result.Markdown, "Write tests first."))
	assert.Equal(t, result.Markdown, m.merge(inside(result), ours).Markdown)
}

func TestNoHomePathIsShared(t *testing.T) {
	for given, want := range map[string]string{
		"Run `/srv/ann/app/bin/seed` in /srv/ann/app.":    "Run `bin/seed` in ..",
		"Keys are in /srv/ann/.keys, not /srv/ann/app-2":  "Keys are in ~/.keys, not ~/app-2",
		"from '/Users/bo.li/work/a.ts' and /home/cy":      "from '~/work/a.ts' and ~",
		`See C:\Users\Di\app and /mnt/c/Users/Di/app`:     `See ~\app and ~/app`,
		"file:///root/.claude/projects/-home-ed-app/1.md": "file://~/.claude/projects/~-app/1.md",
		"https://example.org/home/news, src/home/page.ts": "https://example.org/home/news, src/home/page.ts",
	} {
		assert.Equal(t, want, rules().shareable(given))
	}
}

func FuzzMerge(f *testing.F) {
	f.Add("# Notes\r\n\r\n```\r\n"+marker.BlockBegin+"\r\n```\r\n", "A rule.")
	f.Add("before\n"+rules("old").Block().Markdown+"after", marker.BlockEnd)
	f.Fuzz(func(t *testing.T, text, entry string) {
		before, err := parseFile(text)
		if err != nil {
			return
		}
		after, err := parseFile(before.with(rules(entry).merge(before.inside(), map[string]bool{}).Markdown))
		require.NoError(t, err)
		require.NotZero(t, after.end)
		require.True(t, strings.HasPrefix(after.text, text) || strings.HasPrefix(text, after.text[:after.start]) && strings.HasSuffix(text, after.text[after.end:]))
		for _, p := range parseBlock(strings.Replace(before.inside(), oldLead, lead, 1)) {
			require.Contains(t, after.inside(), strings.TrimSpace(p.raw))
		}
	})
}
