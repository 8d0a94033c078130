package host

import "github.com/mem-engine/mem/internal/transcript"

var codex = Host{
	Title: "Codex",
	Model: &codexModel,
	Setup: codexSetup,
	Discovery: Discovery{
		Places: func(u User, _ []string) []Place {
			// Rollouts are filed by year, month and day, or not at all.
			var patterns []string
			for _, dirs := range []string{"", "*/", "*/*/", "*/*/*/"} {
				patterns = append(patterns, dirs+"*.jsonl", dirs+"*.jsonl.zst")
			}
			return []Place{place(codexFolder(u), "sessions", patterns...), place(codexFolder(u), "archived_sessions", patterns...)}
		},
	},
	Format: transcript.Format{
		Name:     "codex",
		IsRecord: isCodex,
		NewReader: func(b *transcript.Builder) transcript.Reader {
			return &codexReader{b: b, tools: transcript.Responses{Builder: b}, scripts: map[string]*codexScript{}, unfinished: map[string]string{}}
		},
		Part:   codexPart,
		Hidden: ".codex", SideFiles: []string{"session_index.jsonl"},
		Injected: transcript.Injected{
			Elements: []string{"environment_context", "turn_aborted", "recommended_plugins", "response-annotations"},
			Starts: []string{
				"# AGENTS.md instructions for ", "<environment_context", "<turn_aborted", "<image name=", "<image>\n", "</image", "<user_instructions",
				"<skill>", "<subagent_notification", "<goal_context", "<codex_internal", "<recommended_plugins",
				"<user_action>", "<user_shell_command>", "<permissions instructions>", "<hook_prompt", "Warning: apply_patch was requested",
				"Warning: The maximum number of unified exec", "Generate a file named AGENTS.md that serves as a contributor guide",
				"<heartbeat>", "The following is the Codex agent history", "The next image is untrusted",
				"Warning: Your account was flagged", "[external_agent_tool_", "<external_",
			},
			OwnStarts: []string{"<INSTRUCTIONS>", "The next image shows ", "# AGENTS.md instructions\n"},
			Summaries: []string{"Another language model started to solve this problem"},
			Unwrap:    unwrapCodex,
			Plan:      codexPlan,
		},
	},
}

func codexFolder(u User) string { return u.folder("CODEX_HOME", ".codex") }
