package tests

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withRule returns a developer whose project's memory has pnpmRule.
func withRule(t *testing.T) *user {
	u := newDeveloper(t)
	u.keep(u.sessionHere("first", 1).says(pnpmRule).replies("Understood."))
	u.ok("update")
	return u
}

func TestARuleInAnotherHostsFileIsInTheBrief(t *testing.T) {
	t.Parallel()
	u := withRule(t)
	u.write("app/CLAUDE.md", "- "+pnpmRule+"\n")
	const entry = "- " + pnpmRule
	assert.NotContains(t, u.hook("session-start", object{"transcript_path": "~/.claude/projects/app/new.jsonl"}), entry)
	assert.Contains(t, u.hook("session-start", object{"transcript_path": "~/.codex/sessions/rollout-new.jsonl"}), entry)
	assert.Contains(t, u.hook("session-start", nil), entry, "an unknown host loads nothing")
	assert.Contains(t, u.ok("context", "--host", "codex"), entry)
	assert.NotContains(t, u.ok("context", "--host", "claude"), entry)
	assert.Contains(t, u.fails(2, "context", "--host", "vim"), `unknown host "vim"`)
}

func TestAResumedSessionGetsABriefOnlyIfItHasNone(t *testing.T) {
	t.Parallel()
	u := withRule(t)
	resume := object{"session_id": "old", "source": "resume"}
	brief := u.hook("session-start", resume)
	assert.Contains(t, brief, pnpmRule)
	assert.Empty(t, u.hook("session-start", resume))
	assert.Empty(t, u.hook("session-start", object{"session_id": "twig", "source": "fork"}))

	copied := u.save(u.sessionHere("copy", 0).says(brief))
	assert.Empty(t, u.hook("session-start", object{"session_id": "copy", "source": "resume", "transcript_path": copied}))
}

func TestTheBriefSaysHowToRunMem(t *testing.T) {
	t.Parallel()
	u := withRule(t)
	assert.Contains(t, u.hook("session-start", nil), "run `mem` as `"+binary+"`")
	u.env = append(u.env, "PATH="+filepath.Dir(binary))
	assert.NotContains(t, u.hook("session-start", nil), "run `mem` as")
	assert.Contains(t, u.runHook(u.command("hook", "session-start", "--project", "app"), u.hookInput(nil)).stdout, "as `mem --project app`")
}

// Cursor cannot be run in a test, so this plays it from its documentation.
func TestADayWithCursor(t *testing.T) {
	t.Parallel()
	u := withRule(t)
	u.write("app/.claude/state/session/handover.md", "# Handover\n\nThe cache work is half done.\n")
	transcript := u.save(u.sessionHere("chat", 0).says("Move the cache, and do not touch the billing schema.").replies("I have begun."))
	fire := func(event string, fields object) string {
		input := object{"cwd": nil, "conversation_id": "chat", "workspace_roots": []string{u.dir}, "transcript_path": transcript}
		maps.Copy(input, fields)
		out := u.runHook(u.in(u.home).command("hook", event), u.hookInput(input))
		require.Empty(t, out.stderr)
		var answer map[string]string
		if out.stdout != "" {
			require.NoError(t, json.Unmarshal([]byte(out.stdout), &answer))
		}
		return answer["additional_context"]
	}
	assertInOrder(t, fire("session-start", nil), pnpmRule, "half done")
	assert.Empty(t, fire("session-start", nil), "Claude Code's hook gave a second brief")

	passed := object{"tool_input": object{"command": "ls"}, "tool_output": `{"exitCode":0}`}
	assert.Empty(t, fire("after-tool", passed))
	assert.Empty(t, fire("pre-compact", nil))
	assert.Empty(t, fire("after-tool", object{"tool_input": object{"command": "ls"}, "error_message": "timed out"}))
	assertInOrder(t, fire("after-tool", passed), "do not touch the billing schema", pnpmRule)
	assert.Empty(t, fire("after-tool", passed))
}

func TestAnotherAgentIsToldWhatWorks(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"aider", "zed"} {
		assertInOrder(t, newUser(t).fails(2, "install", name), `"args": ["mcp"]`, "mem export AGENTS.md")
	}
}

func TestANewKeyNeedsANewInstall(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.ok("install", "claude")
	u.ok("install", "codex")
	warnings := u.run("init", "--model", "openai").stderr
	assert.Contains(t, warnings, "run `mem install codex` again")
	assert.NotContains(t, warnings, "install claude")
	u.ok("install", "codex")
	assert.Contains(t, snapshot(t, u.home)[".codex/config.toml"], `"OPENAI_API_KEY"`)
}
