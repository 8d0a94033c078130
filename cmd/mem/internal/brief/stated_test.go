package brief

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
)

func TestWhatTheInstructionsAlreadySay(t *testing.T) {
	s := parseStated("# Notes\n\n- Use pnpm, not npm.\n- **Never** push directly\n  to `main`.\n\nThe server listens on port 3000. " +
		"Do not squash commits when merging.\n\n```sh\nmake test-all  # slow\n```\nLint with `make lint`.\n")
	for entry, want := range map[string]bool{
		"Always use pnpm, not npm":                         true,
		"Always use pnpm in this repository, never npm.":   true,
		"Please don't push directly to main.":              true,
		"the server listens on port 3000":                  true,
		"Use npm, not pnpm.":                               false,
		"The server listens on port 4000":                  false,
		"Squash commits when merging":                      false,
		"Never use pnpm":                                   false,
		"Use pnpm, not npm. Pin every version it installs": false,
		"Use yarn, not npm":                                false,
		"…":                                                false,
	} {
		assert.Equal(t, want, s.says(entry), entry)
	}
	assert.True(t, s.showsCommand("Tests: `make test-all`"))
	assert.True(t, s.showsCommand("`make lint` (worked 3 times)"))
	assert.False(t, s.showsCommand("`make test`"))
}

func TestARuleThatContradictsTheInstructionsIsNotAlreadyStated(t *testing.T) {
	for file, entry := range map[string]string{
		"Never use npm, use yarn.":                             "Never use yarn in this repo.",
		"Use tabs instead of spaces in Makefiles and scripts.": "Always use spaces in scripts.",
		"Run the linter before each commit.":                   "Run the linter after each commit.",
		"Deploy without a migration on Fridays.":               "Never deploy on Fridays.",
	} {
		assert.False(t, parseStated(file).says(entry), entry)
		assert.True(t, parseStated(file).says(file), file)
	}
}

func TestANarrowerOrWiderRuleIsNotAlreadyStated(t *testing.T) {
	for file, entry := range map[string]string{
		"Never push to main on Fridays.":       "Never push to main.",
		"Never push to main.":                  "Never push to main on Fridays.",
		"Add tests only for the parser.":       "Often asked: Add tests for the parser.",
		"Do not add tests for the parser.":     "Often asked: Add tests for the parser.",
		"You can squash commits.":              "Always squash commits.",
		"## Don't\n\n- Squash commits.":        "Always squash commits.",
		"**Avoid:**\n\n1. Squash commits.":     "Always squash commits.",
		"## packages/web\n### Git\nSign tags.": "Always sign tags.",
	} {
		assert.False(t, Says(file, entry), file)
		assert.True(t, Says(file+"\n\n## Rules\n\n- "+entry+"\n", entry), file)
	}
	assert.True(t, Says("# CLAUDE.md\n\nAdd tests for the parser.", "Often asked: Add tests for the parser."))
	assert.False(t, parseStated("Never run `make all`.").showsCommand("`make all` (worked 3 times)"))
}

func TestWhichWordsAreFiles(t *testing.T) {
	for entry, want := range map[string][]string{
		"Never edit `src/gen/api.go` by hand; see docs/api.md:12.":               {"src/gen/api.go", "docs/api.md"},
		"Run ./scripts/seed.sh, then check /old/app/conf/db.yaml":                {"scripts/seed.sh", "conf/db.yaml"},
		"The retry lives in @client.py":                                          {"client.py"},
		"Before you commit, run scripts/lint.sh":                                 {"scripts/lint.sh"},
		"Still to do: create docs/plan.md":                                       nil,
		"Never commit .env or secrets.json":                                      nil,
		"Use Node.js and/or github.com/a/b.go, v1.2, os.Exit":                    nil,
		"See https://example.com/a.md, ~/x/y.md, /etc/z.sh, *_test.go, ../up.go": nil,
	} {
		assert.Equal(t, want, filesIn(entry, []string{"/old/app"}), entry)
	}
}

func TestWhichFilesAreMissing(t *testing.T) {
	names := []string{"a/b/kept.go", "b/kept.go", "kept.go", "ept.go", "deleted.go", "never/was.go", "dist/out.js"}
	for _, inGit := range []bool{true, false} {
		root := t.TempDir()
		require.NoError(t, os.MkdirAll(filepath.Join(root, "a/b"), 0o755))
		for name, content := range map[string]string{"a/b/kept.go": "", "a/deleted.go": "", ".gitignore": "dist/\n"} {
			require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
		}
		want := names[3:]
		if inGit {
			gittest.New(t, root)
			want = names[3:6]
		}
		require.NoError(t, os.Remove(filepath.Join(root, "a/deleted.go")))
		assert.Equal(t, want, missing(root, names))
	}
}
