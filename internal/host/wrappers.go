package host

import (
	"strings"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

// wrappers is what plugins, and programs that drive a host, send in the user's name.
var wrappers = transcript.Format{Injected: transcript.Injected{
	Elements: []string{
		"system_instruction", "system-instruction", // Conductor
		"EXTREMELY_IMPORTANT", "EXTREMELY-IMPORTANT", // Superpowers
		"current_note", "editor_selection", // Claudian
		"command-instruction", "auto-slash-command", // oh-my-opencode
	},
	Starts: []string{
		"[SYSTEM DIRECTIVE", "[SYSTEM REMINDER", "[SYSTEM NOTIFICATION", "[BACKGROUND TASK", "[ALL BACKGROUND TASKS", "[SUPERMEMORY]",
		"Read HEARTBEAT.md if it exists", "Pre-compaction memory flush.", "A new session was started via /new", // OpenClaw
		"OBSERVATION:\n", "EXECUTION RESULT of [", "<function_results>", // agents that send a tool's output as text
	},
	// claude-mem has an agent watch each session.
	Sessions: []string{"You are a Claude-Mem", "Hello memory agent", "<observed_from_primary_session>"},
	Unwrap: func(s string) string {
		if strings.HasSuffix(s, "<!-- OMO_INTERNAL_INITIATOR -->") || strings.HasPrefix(s, "<returncode>") {
			return ""
		}
		s, _, _ = strings.Cut(s, "\n\nBased on this message, call functions.happy__") // Happy
		s = withoutUntrustedBlocks(s)
		if text.HasAnyPrefix(s, "[search-mode]\n", "[analyze-mode]\n") {
			_, s, _ = strings.Cut(s, "\n---\n")
		}
		return strings.TrimPrefix(s, "---\n\n") // the rule under a mode's element
	},
}}

// withoutUntrustedBlocks takes off the blocks of JSON, each under a line such as
// "Sender (untrusted metadata):", that OpenClaw puts before a message.
func withoutUntrustedBlocks(s string) string {
	for {
		heading, rest, _ := strings.Cut(s, "\n")
		if !strings.HasPrefix(rest, "```json") || !strings.Contains(heading, "(untrusted") {
			return s
		}
		_, rest, _ = strings.Cut(rest, "\n```")
		s = strings.TrimSpace(rest)
	}
}
