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
		"command-instruction", "auto-slash-command", // oh-my-opencode
	},
	Starts: []string{"[SYSTEM DIRECTIVE", "[SYSTEM REMINDER", "[SYSTEM NOTIFICATION", "[BACKGROUND TASK", "[SUPERMEMORY]"},
	// claude-mem has an agent watch each session.
	Sessions: []string{"You are a Claude-Mem", "Hello memory agent", "<observed_from_primary_session>"},
	Unwrap: func(s string) string {
		if strings.HasSuffix(s, "<!-- OMO_INTERNAL_INITIATOR -->") {
			return ""
		}
		if text.HasAnyPrefix(s, "[search-mode]", "[analyze-mode]") {
			_, s, _ = strings.Cut(s, "\n---\n")
		}
		return strings.TrimPrefix(s, "---\n\n") // the rule under a mode's element
	},
}}
