package tests

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/levels"
)

// offered returns what mem offers for the last word of a line, or "<files>".
func (u *user) offered(line string) (words []string) {
	u.t.Helper()
	kind, rest, _ := strings.Cut(u.ok(append([]string{"completion", "--words", "--"}, strings.Split(line, " ")...)...), "\n")
	if kind == "files" {
		return []string{"<files>"}
	}
	for choice := range strings.Lines(rest) {
		word, _, _ := strings.Cut(choice, "\t")
		words = append(words, word)
	}
	return words
}

func TestCompletionFollowsTheLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", "--project", "shop", u.save(firstDay()))
	u.write("app/own.toml", authQuery)
	u.write("app/broken.toml", "[[")
	u.write("store/log/$(stray)/x", "")
	u.ok("pin", "Deploy on weekdays.")
	pin := decoded[levels.View](u, "show").Pins[0].ID

	for line, want := range map[string]string{
		"synt":                          "synthesize",
		"--project shop synt":           "synthesize",
		"help synt":                     "synthesize",
		"help show ":                    "",
		"--vers":                        "--version",
		"handover ":                     "dump load",
		"handover dump ":                "<files>",
		"contract set --ph":             "--phase",
		"install c":                     "claude codex copilot cursor",
		"install claude ":               "",
		"install claude --dry":          "--dry-run",
		"hook session-":                 "session-start session-end",
		"completion ":                   "bash zsh fish",
		"completion --w":                "",
		"show --project ":               "app shop",
		"show --project=s":              "shop",
		"show --json=":                  "",
		"show --json 1":                 "1-rules",
		"show -- --j":                   "",
		"--config own.toml show ":       "auth",
		"show --config=own.toml ":       "auth",
		"show --config broken.toml ":    "",
		"show --config ":                "<files>",
		"extract --query 2":             "2-commands",
		"update one two ":               "<files>",
		"compact --format ":             "markdown openai anthropic",
		"search --role u":               "user",
		"search --since ":               "",
		"init --model oll":              "ollama",
		"unpin ":                        pin,
		"why --project nothing-stored ": "",
		"nonsense ":                     "",
	} {
		assert.Equal(t, want, strings.Join(u.offered(line), " "), "mem %s", line)
	}
	assert.NotEmpty(t, u.offered("why --project shop "))
	assert.Contains(t, u.fails(2, "completion", "csh"), "bash, zsh or fish")
}

func TestCompletionOffersAllThatHelpLists(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var check func(line string)
	check = func(line string) {
		help := u.ok(append(strings.Fields(line), "--help")...)
		flags := u.offered(line + "--")
		for _, flag := range regexp.MustCompile(`(?m)^  (--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			assert.Contains(t, flags, flag[1], line)
		}
		if !strings.Contains(help, "Usage: mem "+line+"COMMAND") {
			return
		}
		commands := u.offered(line)
		for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[a-z]`).FindAllStringSubmatch(help, -1) {
			assert.Contains(t, commands, command[1], line)
			check(line + command[1] + " ")
		}
	}
	check("")
	assert.NoDirExists(t, u.store, "completion writes nothing")
}
