package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

var claude = Host{
	Title:    "Claude Code",
	Model:    &claudeModel,
	Setup:    claudeSetup,
	ReadNote: readClaudeNote,
	Discovery: Discovery{
		Places:     placeIn(claudeFolder, "projects", "*/*.jsonl"),
		Locate:     locateClaude,
		Subagents:  func(path string) string { return filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents") },
		IsSubagent: func(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") },
	},
	Format: transcript.Format{
		Name:      "claude",
		IsRecord:  isClaude,
		NewReader: func(b *transcript.Builder) transcript.Reader { return &claudeReader{b: b, tree: newClaudeTree()} },
		Refusal:   claudeRefusal,
		Hidden:    ".claude", SideFiles: []string{"sessions-index.json", "*.meta.json"}, SideFolders: []string{"tool-results"}, IsSide: isClaudeNotes,
		Injected: transcript.Injected{
			Elements: []string{
				"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook",
				"local-command-caveat", "local-command-stdout", "local-command-stderr", "command-name", "command-message", "bash-stdout", "bash-stderr",
				"teammate-message", "agent-message", "cross-session-message", "non-user-message", "coordinator-task", "webhook-payload", "launch-selected-element",
				"task-notification", "create-pr-command",
			},
			Trailers: []string{"Full transcript available at", "Read the output file", "This came from another Claude session", "This is from another Claude session", "IMPORTANT: This is NOT from your user"},
			Starts: []string{
				"<system-reminder>", "<task-notification", "<local-command-", "<bash-stdout>", "<bash-stderr>", "<teammate-message",
				"<session-start-hook>", "<tick>", "Stop hook feedback:", "A session-scoped Stop hook is now active",
				"Base directory for this skill:", "Please analyze this codebase and create a CLAUDE.md file, which will be given",
				"The user wants to clarify these questions.", "Tool loaded.\n", "<channel source=",
				"Another Claude session sent a message", "A peer session sent a message", "The coordinator sent a message", "Your background observer (",
				"Activity was observed in the bound conversation", "SubagentStop hook feedback:", "[SUGGESTION MODE",
			},
			Summaries: []string{"This session is being continued from a previous conversation"},
			Unwrap:    unwrapClaude,
			Plan: func(s string) (string, bool) {
				plan, ok := strings.CutPrefix(s, "Implement the following plan:\n")
				plan, _, _ = strings.Cut(plan, "If you need specific details from before exiting plan mode")
				return plan, ok
			},
		},
	},
}

// unwrapClaude is for blocks that were joined, as they are when another program has imported them.
func unwrapClaude(s string) string {
	for text.HasAnyPrefix(s, "Caveat: The messages below", "[Request interrupted by user", "[Image: source: ", "[Image: original ") {
		_, s, _ = strings.Cut(s, "\n")
		s = strings.TrimSpace(s)
	}
	if strings.HasPrefix(s, "<command-args>") {
		return transcript.Element(s, "command-args")
	}
	return s
}

func claudeFolder(u User) string { return u.folder("CLAUDE_CONFIG_DIR", ".claude") }

// isClaudeNotes recognises the folder, beside a project's sessions, in which Claude Code keeps notes of its own.
func isClaudeNotes(path string, siblings []string) bool {
	return filepath.Base(path) == "memory" && (strings.HasPrefix(filepath.Base(filepath.Dir(path)), "-") ||
		slices.ContainsFunc(siblings, func(name string) bool { return strings.HasSuffix(name, ".jsonl") }))
}

// readClaudeNote reads a file of Claude Code's auto memory.
func readClaudeNote(file, content string) Note {
	parts := strings.Split(strings.ReplaceAll(file, `\`, "/"), "/")
	n := len(parts)
	// A project's folder is named for its path, with dashes: "-src-shop" or "C--shop".
	if n < 4 || parts[n-2] != "memory" || parts[n-4] != "projects" || !strings.HasPrefix(parts[n-3], "-") && !strings.Contains(parts[n-3], "--") {
		return Note{}
	}
	note := Note{Name: strings.Join(parts[n-3:], "/")}
	if fields, body := frontMatter(content); fields["type"] == "feedback" || fields["  type"] == "feedback" {
		note.Summary, note.Body = fields["description"], body
	}
	return note
}

// locateClaude corrects the working folder of transcripts that were moved along
// with their project. Claude Code names a transcript's folder after the working
// folder, but several can have one name, so the transcript's word comes first.
func locateClaude(_ User, sessions []*transcript.Header, folders []string) {
	named := map[string]string{}
	for _, folder := range folders {
		named[claudeName(folder)] = folder
	}
	for _, s := range sessions {
		name := filepath.Base(filepath.Dir(s.Path))
		if folder, ok := named[name]; ok && claudeName(s.Dir) != name {
			if _, err := os.Stat(s.Dir); err != nil {
				s.Dir = folder
			}
		}
	}
}

// claudeName has a hyphen for each UTF-16 unit of dir that is not an ASCII letter or digit.
func claudeName(dir string) string {
	name := make([]byte, 0, len(dir))
	for _, r := range dir {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name = append(name, byte(r))
		} else {
			name = append(name, "--"[:max(1, utf16.RuneLen(r))]...)
		}
	}
	return string(name)
}

// claudeRefusal trusts the notice only from tools whose errors the host words. A
// server, a web page or a subagent can make an error say anything.
func claudeRefusal(tool, output string) (notice, words string) {
	switch tool {
	case "Bash", "PowerShell", "Edit", "MultiEdit", "Write", "NotebookEdit", "Read", "Glob", "Grep", "Skill",
		"EnterPlanMode", "ExitPlanMode", "exit_plan_mode", "AskUserQuestion":
		return splitClaudeRefusal(output)
	}
	return output, ""
}

func splitClaudeRefusal(output string) (notice, words string) {
	if !text.HasAnyPrefix(strings.TrimPrefix(output, "Error: "), "The user doesn't want to proceed with this tool use.", "Permission for this tool use was denied.") {
		return output, ""
	}
	for _, lead := range [...]string{"To tell you how to proceed, the user said:", "The user said:", "the user said:", "The user provided the following reason for the rejection:"} {
		if notice, words, ok := strings.Cut(output, lead); ok {
			words, _, _ = strings.Cut(words, "\n\nNote: The user's next message may contain a correction")
			return notice, words
		}
	}
	return output, ""
}
