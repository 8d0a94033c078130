package tests

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// standIn puts a shell script on a PATH that has little else, so that no real
// agent can be found in its place.
func (u *user) standIn(name, source string) {
	u.t.Helper()
	path := u.write("bin/"+name, "#!/bin/sh\n"+source+"\n")
	require.NoError(u.t, os.Chmod(path, 0o700))
	u.env = append(u.env, "PATH="+filepath.Dir(path)+":/usr/bin:/bin")
}

func TestEachCommandPresetRunsWithToolsAndHooksOff(t *testing.T) {
	for preset, wants := range map[string][]string{
		"claude": {"-p|--tools||--strict-mcp-config|", `{"disableAllHooks":true}`, "--no-session-persistence"},
		"codex": {"exec|--ephemeral|", "--sandbox|read-only", "features.shell_tool=false", "features.hooks=false",
			"features.view_image=false", "features.multi_agent=false"},
		"gemini": {"--admin-policy|no-tools.toml", `decision = "deny"`, `"hooksConfig": {"enabled": false}`, "trusted=true"},
		"llm":    {"--no-log"},
	} {
		u := newUser(t)
		u.standIn(preset, `{ printf '%s|' "$@"; pwd; echo "disabled=$MEM_DISABLE trusted=$GEMINI_CLI_TRUST_WORKSPACE"
			cat no-tools.toml .gemini/settings.json -; } > "$HOME/call" 2>/dev/null
			echo '`+replyUnchanged+`'`)
		u.ok("init", "--model", preset+":tiny")
		assert.NoFileExists(t, filepath.Join(u.home, "call"))
		u.ok("doctor")

		call, err := os.ReadFile(filepath.Join(u.home, "call"))
		require.NoError(t, err)
		for _, want := range append(wants, "--model|tiny|"+filepath.Join(u.store, "model"), "disabled=1", "<question>") {
			assert.Contains(t, string(call), want, preset)
		}
	}
}

func TestClaudeCodeCanBeTheModelFromInsideOneOfItsSessions(t *testing.T) {
	u := newUser(t)
	u.standIn("claude", `[ -z "$CLAUDECODE" ] || { echo 'cannot be launched inside another session' >&2; exit 1; }
		echo '`+replyUnchanged+`'`)
	u.env = append(u.env, "CLAUDECODE=1")
	u.ok("init", "--model", "claude")
	assert.Contains(t, u.ok("doctor"), "claude (command) answered")
}

func TestInitAddsAModelAndKeepsTheRest(t *testing.T) {
	const mine = "# mine\n[[query]]\nid = \"auth\"\nquestion = \"How do we log in?\""
	for _, preset := range []string{"llama.cpp", "ollama:qwen3:8b", "vllm", "lmstudio", "openai", "openrouter", "anthropic"} {
		u := newUser(t)
		u.configure(mine)
		assert.Contains(t, u.ok("init", "--model", preset), "0 calls")
		before := snapshot(t, u.home)
		assert.True(t, strings.HasPrefix(before[".config/mem/config.toml"], mine+"\n\n[model]\nbase_url = "))

		u.ok("init", "--model", preset)
		assert.Contains(t, u.fails(1, "init", "--model", "llm"), "sets a model already")
		assert.Equal(t, before, snapshot(t, u.home))
	}

	u := newUser(t)
	assert.Contains(t, u.fails(2, "init", "--model", "hal"), "the presets are anthropic, claude, codex")
	assert.Contains(t, u.fails(2, "init", "--model", "vllm", "--base-url", "here"), "base_url")
	assert.Empty(t, snapshot(t, u.home))
}

func TestAnAgentAsTheModelNeverFeedsMemItsOwnCalls(t *testing.T) {
	u := newUser(t)
	// Like a real agent, the stand-in saves a transcript of its prompt and runs its hooks.
	record := `{"type":"user","uuid":"child-%s","sessionId":"child-%s","timestamp":"2026-03-02T09:00:00Z","cwd":"` + u.dir +
		`","message":{"role":"user","content":"%s"}}\n`
	u.standIn("agent", fmt.Sprintf(`
		transcript="$HOME/.claude/projects/app/child-$$.jsonl"
		printf '%s' $$ $$ "$(tr -d '"\\' | awk '{printf "%%s\\n", $0}')" > "$transcript"
		echo "{\"session_id\":\"child-$$\",\"cwd\":\"%s\",\"transcript_path\":\"$transcript\"}" | '%s' hook session-end
		echo call >> "$HOME/calls"
		echo '%s'`, record, u.dir, binary, replyUnchanged))
	u.configure("%scommand = [\"agent\"]\nbackground = true", oneQuery)
	s := newSession("s", "2026-03-01")
	s.cwd = u.dir
	u.write(".claude/projects/app/s.jsonl", s.says("the parser is slow").String())

	for range 3 {
		assert.NotContains(t, u.run("update").stderr, "skipped")
	}
	assert.Equal(t, "call\ncall\n", snapshot(t, u.home)["calls"], "one turn at each level")
	assert.Len(t, snapshot(t, filepath.Join(u.home, ".claude")), 3)
	assert.Equal(t, 1, decoded[struct{ Rows int }](u, "status").Rows)
}

func TestTheFolderOfAModelsCommandIsNoProject(t *testing.T) {
	u := newUser(t)
	u.standIn("agent", "echo '"+replyUnchanged+"'")
	u.configure("[model]\ncommand = ['agent']")
	u.ok("doctor")
	child := newSession("child", "2026-03-01")
	child.cwd = filepath.Join(u.store, "model")
	u.write(".claude/projects/model/child.jsonl", child.says("a prompt").String())

	assert.NotContains(t, u.ok("projects"), child.cwd)
}

func TestAModelsCommandTimesOut(t *testing.T) {
	u := newUser(t)
	u.standIn("agent", "sleep 600 & wait")
	u.configure("%scommand = [\"agent\"]\ntimeout_seconds = 1", oneQuery)
	assert.Regexp(t, "no answer within 1s.*model.timeout_seconds", u.fails(1, "update", u.dailyNotes(1)))
	u.ok("verify")
}

func TestAModelsCommandEndsWhenTheTerminalCloses(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("mem would inherit that hang-ups are ignored")
	}
	u := newUser(t)
	u.standIn("agent", `echo $$ > "$HOME/pid"; kill -HUP $PPID; exec sleep 60`)
	u.configure("%scommand = [\"agent\"]", oneQuery)
	assert.Contains(t, u.run("update", u.dailyNotes(1)).stderr, "interrupted")

	pid, err := strconv.Atoi(strings.TrimSpace(snapshot(t, u.home)["pid"]))
	require.NoError(t, err)
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
}
