package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/marker"
)

// marked spells the two markers as brackets.
var marked = strings.NewReplacer("[", marker.BlockBegin, "]", marker.BlockEnd).Replace

func TestAllOutsideTheBlockStays(t *testing.T) {
	for before, after := range map[string]string{
		"":                           "[\nnew\n]\n",
		"# Ours":                     "# Ours\n\n[\nnew\n]\n",
		"a \xff\n[\nold\n]\n b":      "a \xff\n[\nnew\n]\n b",
		"a\r\n[\r\nold\r\n]\r\nb":    "a\r\n[\r\nnew\r\n]\r\nb",
		"\uFEFF[\n```\n]":            "\uFEFF[\nnew\n]",
		"See `[`.\n```\n[\n]\n```\n": "See `[`.\n```\n[\n]\n```\n\n[\nnew\n]\n",
	} {
		path := filepath.Join(t.TempDir(), "AGENTS.md")
		require.NoError(t, os.WriteFile(path, []byte(marked(before)), 0o644))
		for _, want := range []bool{true, false} {
			changed, err := Into(path, "new")
			require.NoError(t, err)
			assert.Equal(t, want, changed)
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
		_, err := merge(marked(file), Block("new"))
		assert.ErrorContains(t, err, want)
	}
}

func TestALinkIsFollowedOnlyToMarkdown(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("AGENTS.md", "CLAUDE.md"))
	require.NoError(t, os.Symlink(".profile", "GEMINI.md"))
	_, err := Into("CLAUDE.md", "new")
	require.NoError(t, err)
	assert.FileExists(t, "AGENTS.md")
	_, err = Into("GEMINI.md", "new")
	assert.ErrorContains(t, err, "is a link to .profile")
}

func TestAnEntryCannotEndTheBlock(t *testing.T) {
	assert.Empty(t, strings.TrimSpace(marker.Strip(Block("one\n"+marker.BlockEnd+"\ntwo"))))
}

func FuzzMerge(f *testing.F) {
	f.Add("# Notes\r\n\r\n```\r\n"+marker.BlockBegin+"\r\n```\r\n", "- A rule.")
	f.Add("before\n"+Block("old")+"after", marker.BlockEnd)
	f.Fuzz(func(t *testing.T, file, markdown string) {
		markdown = strings.NewReplacer("\x00", "", "\r", "").Replace(markdown) // no memory holds these
		once, err := merge(file, Block(markdown))
		if err != nil {
			return
		}
		start, end, err := findBlock(once)
		require.NoError(t, err)
		require.NotZero(t, end)
		require.True(t, strings.HasPrefix(once, file) || strings.HasPrefix(file, once[:start]) && strings.HasSuffix(file, once[end:]))
	})
}
