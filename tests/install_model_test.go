package tests

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

const userSettings = ".config/mem/config.toml"

// newClaudeUser has one session with a rule, and a stand-in for Claude Code that rewords it and notes each call.
func newClaudeUser(t *testing.T) *user {
	u := newDeveloper(t)
	u.keep(u.sessionHere("first", 1).says("Always sign the release tags.").replies("Understood."))
	u.standIn("claude", `echo >> "$HOME/calls"
		case $(cat) in *"Always sign the release"*|*"Sign each release"*) echo '`+replyUpdate("add [1]: Sign each release tag.")+`';; *) echo '`+replyUnchanged+`';; esac`)
	return u
}

func TestInstallSpendsNothingWithoutModel(t *testing.T) {
	t.Parallel()
	u := newClaudeUser(t)
	assert.Contains(t, u.run("install", "claude", "--model", "--dry-run").stderr, "Estimate for project")
	assert.NoFileExists(t, filepath.Join(u.home, ".claude/settings.json"))
	u.ok("install", "claude")
	u.ok("install", "claude", "--yes")
	u.hook("session-end", nil)
	assert.NoFileExists(t, filepath.Join(u.home, "calls"))
	assert.NoFileExists(t, filepath.Join(u.home, userSettings))
}

func TestInstallWithModelHasTheHostWriteTheMemory(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]string{
		"no settings":       "",
		"background is off": "[model]\ncommand = [\"claude\", \"-p\"]\nbackground = false # mine\n",
		"no such key":       "[model] # mine\ncommand = [\"claude\", \"-p\"]\n",
	} {
		u := newClaudeUser(t)
		if before != "" {
			u.configure("%s", before)
		}
		out := u.run("install", "claude", "--model")
		assert.Zero(t, out.code, name)
		assert.Contains(t, out.stderr, "Estimate for project", name)
		assert.Contains(t, out.stdout, "Sign each release tag.", name)
		assert.Contains(t, u.ok("status"), "also in the updates that hooks start", name)

		done := snapshot(t, u.home)
		u.ok("install", "claude", "--model")
		for _, file := range []string{"calls", userSettings} {
			assert.Equal(t, done[file], snapshot(t, u.home)[file], name)
		}
	}
}

func TestInstallWithAModelThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	u := newClaudeUser(t)
	assert.Contains(t, u.fails(1, "install", "codex", "--model"), "needs the program codex")
	assert.NoDirExists(t, filepath.Join(u.home, ".codex"))

	u.standIn("claude", "echo 'Not logged in · Please run /login'; exit 1")
	out := u.run("install", "claude", "--model")
	assert.Zero(t, out.code)
	assert.Contains(t, out.stderr, "Not logged in")
	assert.Contains(t, out.stdout, "Always sign the release tags.")

	assert.Contains(t, u.fails(2, "install", "gemini", "--model"), "sets the model claude already")
}
