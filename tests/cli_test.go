package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
)

func TestFlagsWorkAnywhere(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("app/--odd.jsonl", firstDay().String())
	u.ok("update", "--project", "p", "--", "--odd.jsonl")

	want := u.ok("show", "--project", "p", "--json", "1-rules")
	assert.Equal(t, want, u.ok("show", "1-rules", "--json", "--project=p"))
	assert.Equal(t, want, u.ok("--project", "p", "show", "1-rules", "--json"))
	assert.Contains(t, u.ok("show", "1-rules", "--help"), "Usage: mem show")
	assert.Equal(t, u.ok("show", "-h"), u.ok("help", "show"))
}

func TestBadUsageExitsTwo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for complaint, args := range map[string][]string{
		"did you mean `mem update`": {"udpate"},
		"-colour":                   {"show", "--colour"},
		"--project needs a value":   {"show", "--project"},
		`unexpected argument "b"`:   {"show", "a", "b"},
	} {
		assert.Contains(t, u.fails(2, args...), complaint)
	}
	assert.Contains(t, u.ok("--version"), "mem version")
}

func TestEmptyProjectSaysWhatToDo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, command := range []string{"show", "verify", "extract", "synthesize", "rebuild"} {
		assert.Contains(t, u.fails(1, command), "run `mem update`", command)
	}
	assert.NoDirExists(t, u.store)
}

func (u *user) queryIDs() (ids []string) {
	for _, query := range decoded[levels.Status](u, "status").Queries {
		ids = append(ids, query.QueryID)
	}
	return ids
}

const authQuery = "[[query]]\nid = \"auth\"\nquestion = \"How does sign-in work?\"\n"

func TestInitKeepsTheDefaultQueries(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("ingest", u.save(firstDay()))
	u.ok("init")
	path := filepath.Join(u.home, ".config", "mem", "config.toml")
	starter, err := os.ReadFile(path)
	require.NoError(t, err)

	u.configure("%s%s", starter, authQuery)
	u.ok("init")
	assert.Len(t, u.queryIDs(), 8, "a second init leaves the file as it is")

	u.configure(authQuery)
	assert.Equal(t, []string{"auth"}, u.queryIDs())
}

func TestSettingsAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(authQuery)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	u := newUser(t)
	u.ok("ingest", u.save(firstDay()))
	for _, content := range []string{"\ufeff" + authQuery, strings.ReplaceAll(authQuery, "\n", "\r\n"), wide} {
		u.configure("%s", content)
		assert.Equal(t, []string{"auth"}, u.queryIDs())
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for settings, complaint := range map[string]string{
		"\n[synthesis]\nquestoin = \"x\"":  `config.toml:3: unknown key "synthesis.questoin"`,
		"chunk_chars = \"big\"":            "config.toml:1: chunk_chars",
		"memory_chars = -1":                "memory_chars",
		authQuery + "reads = [\"humans\"]": `"humans"`,
		authQuery + authQuery:              `two queries have the id "auth"`,
		"[[query]]\nid = \"x\"":            "no question",
		"[synthesis]\nneeds = [\"nope\"]":  `"nope"`,
	} {
		u.configure("%s", settings)
		assert.Contains(t, u.fails(1, "status"), complaint)
	}
	assert.Contains(t, u.fails(1, "status", "--config", "absent.toml"), "absent.toml")
}

func TestRepositoryMaySetOnlyQueriesAndSizes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("ingest", u.save(firstDay()))
	u.write("app/.mem.toml", "default_queries = true\nmemory_chars = 500\n"+authQuery)
	assert.Len(t, u.queryIDs(), 8)

	for settings, complaint := range map[string]string{
		"[model]\nbase_url = \"http://127.0.0.1:1/v1\"": "may not set model.base_url",
		"model = {command = [\"sh\"]}":                  "may not set model.command",
		"[compact]\nprompt = \"/etc/passwd\"":           "may not set compact.prompt",
		"[compact]\ncontract = \"../contract.md\"":      "only a path inside it",
	} {
		u.write("app/.mem.toml", settings)
		assert.Contains(t, u.fails(1, "status"), complaint)
	}
}
