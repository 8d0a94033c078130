package transcript

import "strings"

// This file tells a person's words from what hosts send in the user's name. One
// list serves every format, since messages get exported from one to another.

// wrappers are the elements that hosts put beside a real prompt.
var wrappers = [...]string{
	"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook",
	"hook_context", "session_context", "environment_context", "environment_details",
	"local-command-caveat",
}

// injectedStarts begin a text that is the host's from end to end.
var injectedStarts = [...]string{
	// Claude Code
	"<system-reminder>", "<task-notification", "<local-command-", "<bash-stdout>", "<bash-stderr>", "<teammate-message",
	"<session-start-hook>", "Caveat: The messages below", "[Request interrupted by user", "Stop hook feedback:",
	"Base directory for this skill:", "Please analyze this codebase and create a CLAUDE.md file",
	"The user wants to clarify these questions.",
	// Codex
	"# AGENTS.md instructions", "<environment_context", "<turn_aborted", "<image", "</image", "<user_instructions",
	"<INSTRUCTIONS>", "<skill>", "<subagent_notification", "<goal_context", "<codex_internal", "<recommended_plugins",
	"<user_action>", "<user_shell_command>", "<permissions instructions>", "<hook_prompt", "Warning: apply_patch was requested",
	"Warning: The maximum number of unified exec", "Generate a file named AGENTS.md that serves as a contributor guide",
	// Gemini CLI
	"<session_context>", "<hook_context>", "This is the Gemini CLI. We are setting up", "System: Please continue.",
	// opencode
	"Please analyze this codebase and create an AGENTS.md file",
}

// spoken returns the part of a user message that the host did not put there.
func spoken(s string) string {
	if strings.Contains(s, "</") {
		for _, name := range wrappers {
			s = withoutElement(s, name)
		}
	}
	s = strings.TrimSpace(s)
	if hasAnyPrefix(s, "# Files mentioned", "# Context from my IDE") {
		_, s, _ = strings.Cut(s, "## My request for Codex:")
	}
	if strings.HasPrefix(s, "<skill name=") { // pi puts the skill's text before the prompt
		_, s, _ = strings.Cut(s, "</skill>")
	}
	s, _, _ = strings.Cut(s, "--- Content from referenced files ---") // Gemini CLI expands @file after it
	if hasAnyPrefix(s, injectedStarts[:]...) {
		return ""
	}
	return strings.TrimSpace(s)
}

// withoutElement removes each <name>…</name> from s.
func withoutElement(s, name string) string {
	opener, closer := "<"+name+">", "</"+name+">"
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(s, opener)
		_, after, closed := strings.Cut(rest, closer)
		switch {
		case opened && closed && kept.Len() == 0 && strings.TrimSpace(after) == "":
			return before
		case opened && closed:
			kept.WriteString(before)
			s = after
		case kept.Len() == 0:
			return s
		default:
			return kept.String() + s
		}
	}
}

// handedOverPlan recognises the prompt with which a host starts a fresh session
// on a plan that the user has just approved, and returns the plan.
func handedOverPlan(s string) (string, bool) {
	if plan, ok := strings.CutPrefix(s, "PLEASE IMPLEMENT THIS PLAN:"); ok {
		return plan, true
	}
	plan, ok := strings.CutPrefix(s, "Implement the following plan:")
	plan, _, _ = strings.Cut(plan, "If you need specific details from before exiting plan mode")
	return plan, ok
}

// isSummary recognises a host's compaction summary that has lost its flag.
func isSummary(s string) bool {
	return hasAnyPrefix(strings.TrimSpace(s), "This session is being continued from a previous conversation",
		"Another language model started to solve this problem", "<state_snapshot>")
}

// slashCommand splits a prompt such as "/review the parser". A path is no command.
func slashCommand(s string) (name, arguments string, ok bool) {
	name, arguments = s, ""
	if i := strings.IndexAny(s, " \n"); i >= 0 {
		name, arguments = s[:i], s[i+1:]
	}
	return name, arguments, len(name) > 1 && name[0] == '/' && !strings.ContainsAny(name[1:], "/.")
}
