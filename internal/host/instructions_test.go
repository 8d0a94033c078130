package host

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The usual places are checked against the real programs, in tests/realhosts.
func TestWhatAHostLoadsByItself(t *testing.T) {
	for name, c := range map[string]struct {
		host  string
		files map[string]string
	}{
		"imports go round, and not out of the folder or from code": {"claude", map[string]string{
			"shop/CLAUDE.md": "YES1 @a.md @../outside.md `@code.md` me@code.md <!-- NO -->", "shop/a.md": "YES2 @CLAUDE.md",
			"outside.md": "NO", "shop/code.md": "NO", "shop/AGENTS.md": "NO",
		}},
		"the user's own file imports from anywhere": {"claude", map[string]string{".claude/CLAUDE.md": "YES1 @~/notes/a.md", "notes/a.md": "YES2"}},
		"auto memory is cut": {"claude", map[string]string{
			".claude/settings.json": `{"autoMemoryDirectory": "~/notes"}`, "notes/MEMORY.md": "YES1" + strings.Repeat("\n", 199) + "YES2\nNO",
		}},
		"auto memory is off": {"claude", map[string]string{
			".claude/settings.json":            `{"autoMemoryDirectory": "~/notes", "autoMemoryEnabled": true}`,
			"shop/.claude/settings.local.json": `{"autoMemoryEnabled": false}`, "notes/MEMORY.md": "NO", "shop/CLAUDE.md": "YES1 YES2",
		}},
		"a long file is cut": {"codex", map[string]string{
			".codex/AGENTS.md": "YES1", "shop/AGENTS.md": "YES2" + strings.Repeat(" ", 32<<10) + "NO", "shop/CLAUDE.md": "NO",
		}},
		"the file is renamed": {"gemini", map[string]string{
			".gemini/settings.json": `{"context": {"fileName": ["AGENTS.md", "B.md"]}} /* mine */`,
			"shop/AGENTS.md":        "YES1", "shop/B.md": "YES2", "shop/GEMINI.md": "NO",
		}},
		"only some rules always apply": {"cursor", map[string]string{
			"shop/AGENTS.md": "YES1", "shop/.cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nYES2",
			"shop/.cursor/rules/b.mdc": "---\nalwaysApply: false\n---\nNO",
		}},
	} {
		home := t.TempDir()
		for file, content := range c.files {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, file)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(home, file), []byte(content), 0o600))
		}
		shop := filepath.Join(home, "shop")
		loaded := Named(c.host).Instructions(Start{User{Home: home}, shop, shop})
		assert.Equal(t, []string{"YES1", "YES2"}, regexp.MustCompile(`YES\d|\bNO\b`).FindAllString(loaded, -1), name)
	}
}
