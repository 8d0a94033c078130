package host

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACallIsReadAsItsHostMeantIt(t *testing.T) {
	nine := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	const ran, copilots = `"tool_input":{"command":"make"},`, "/h/.copilot/session-state/s/events.jsonl"
	for input, want := range map[string]Call{
		`{"session_id":"s","transcript_path":"/h/.claude/projects/-shop/s.jsonl",` + ran + `"error":"Exit code 2"}`: {
			Host: "claude", Session: "s", Transcript: "/h/.claude/projects/-shop/s.jsonl", Command: "make", Output: "Exit code 2",
		},
		`{"session_id":"from-claude"}`:                         {Host: "claude", Session: "from-claude"},
		`{"session_id":"other","cwd":"/shop"}`:                 {Session: "other", Dir: "/shop"},
		`{"transcript_path":null,"permission_mode":"default"}`: {Host: "codex"},
		`{"transcript_path":"/rollout-1.jsonl",` + ran + `"tool_response":"no"}`: {
			Host: "codex", Transcript: "/rollout-1.jsonl", Command: "make", Output: "no",
		},
		`{"session_id":"from-claude",` + ran + `"tool_response":{"stdout":"a","stderr":"b"}}`: {
			Host: "claude", Session: "from-claude", Command: "make", Output: "a\nb",
		},
		`{"transcript_path":"","timestamp":"2026-03-02T09:00:00Z","source":"startup"}`: {Host: "gemini", Occasion: "startup"},
		`{"hook_event_name":"AfterTool",` + ran + `"tool_response":{"llmContent":"Output: no\nExit Code: 2","returnDisplay":"no"}}`: {
			Host: "gemini", Event: "AfterTool", Command: "make", Output: "no",
		},
		`{"sessionId":"s","toolArgs":{"command":"make"},"toolResult":{"textResultForLlm":"no\n<shellId: 0 completed with exit code 0>"}}`: {
			Host: "copilot", Session: "s", Transcript: copilots, Command: "make", Output: "no",
		},
		`{"sessionId":"../../s","timestamp":1772442000000}`: {Host: "copilot", Session: "../../s", Time: nine},
		// These two are as Claude Code's hooks get them.
		`{"hook_event_name":"SessionStart","session_id":"s","timestamp":"2026-03-02T09:00:00Z"}`: {
			Host: "copilot", Event: "SessionStart", Session: "s", Transcript: copilots, Time: nine,
		},
		`{"conversation_id":"c","session_id":"from-claude","workspace_roots":["/shop"],"transcript_path":null}`: {
			Host: "cursor", Session: "c", Dir: "/shop",
		},
		`{"cursor_version":"3",` + ran + `"tool_output":"{\"exitCode\":1,\"stdout\":\"no\"}"}`: {
			Host: "cursor", Command: "make", Output: "no",
		},
		`{"mem_plugin":"opencode","session_id":"s"}`: {Host: "opencode", Session: "s", Transcript: "/h/.local/share/opencode/opencode.db#s"},
		`{"mem_plugin":"aider"}`:                     {},
	} {
		user := User{"/h", func(name string) string { return map[string]string{"CLAUDE_CODE_SESSION_ID": "from-claude"}[name] }}
		got, err := ReadCall([]byte(input), user)
		require.NoError(t, err)
		assert.Equal(t, want, got, input)
	}
	_, err := ReadCall([]byte(`[]`), User{})
	assert.ErrorContains(t, err, "no JSON object")
}

func TestAnAnswerHasItsHostsShape(t *testing.T) {
	for name, want := range map[string]string{
		"":        `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"a<b"}}`,
		"copilot": `{"additionalContext":"a<b"}`,
		"cursor":  `{"additional_context":"a<b"}`,
	} {
		var out strings.Builder
		require.NoError(t, Call{Host: name}.Answer(&out, SessionStart, "a<b"))
		assert.Equal(t, want+"\n", out.String())
	}
}
