package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/internal/text"
)

func readDoc(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Root(), name))
	require.NoError(t, err)
	return string(data)
}

func TestReadmeShowsWhatItsFirstCommandPrints(t *testing.T) {
	readme := readDoc(t, "README.md")
	command := regexp.MustCompile("```sh\ngo run ./cmd/mem (.*)\n").FindStringSubmatch(readme)
	shown := regexp.MustCompile("(?s)```markdown\n(.*?)```").FindStringSubmatch(readme)
	require.NotNil(t, command)
	require.NotNil(t, shown)

	u := newUser(t)
	u.dir = testenv.Root()
	assert.Contains(t, u.ok(strings.Fields(command[1])...), shown[1])
}

func TestTheLibrarysCodeComesFromExamplesThatRun(t *testing.T) {
	examples := text.Line(readDoc(t, "levels/example_test.go") + readDoc(t, "levels/compact/example_test.go"))
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(readDoc(t, "docs/library.md"), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.Contains(t, examples, text.Line(block[1]))
	}
}

func TestEveryCommandIsInTheManual(t *testing.T) {
	manual := readDoc(t, "docs/commands.md")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(newUser(t).ok("help"), -1)
	require.NotEmpty(t, commands)
	for _, command := range commands {
		assert.Regexp(t, "`"+command[1]+"[` ]", manual)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	require.NoError(t, err)
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range append(pages, filepath.Join(testenv.Root(), "README.md"), filepath.Join(testenv.Root(), "DESIGN.md")) {
		source, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range link.FindAllStringSubmatch(string(source), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, page) && match[2] != "" {
				content, err := os.ReadFile(target)
				require.NoError(t, err)
				assert.Contains(t, anchors(string(content)), match[2], "%s links to %s", page, target)
			}
		}
	}
}

// anchors returns the names by which a page's headings are linked.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^a-z0-9 _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
