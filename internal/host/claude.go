package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

var claude = Host{
	Title: "Claude Code",
	Setup: claudeSetup,
	Discovery: Discovery{
		Places:     func(u User) []Place { return []Place{place(claudeFolder(u), "projects", "*/*.jsonl")} },
		Locate:     locateClaude,
		Subagents:  func(path string) string { return filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents") },
		IsSubagent: func(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") },
	},
	Format: transcript.Format{
		Name:      "claude",
		IsRecord:  isClaude,
		NewReader: func(b *transcript.Builder) transcript.Reader { return &claudeReader{b: b, tree: newClaudeTree()} },
		Tools:     map[string]memory.Action{"multiedit": memory.ActionEdit, "notebookedit": memory.ActionEdit, "notebookread": memory.ActionRead},
		Hidden:    ".claude", SideFiles: []string{"sessions-index.json", "*.meta.json"}, SideFolders: []string{"tool-results"}, IsSide: isClaudeNotes,
		Injected: transcript.Injected{
			Elements: []string{"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook", "local-command-caveat"},
			Starts: []string{
				"<system-reminder>", "<task-notification", "<local-command-", "<bash-stdout>", "<bash-stderr>", "<teammate-message",
				"<session-start-hook>", "Caveat: The messages below", "[Request interrupted by user", "Stop hook feedback:",
				"Base directory for this skill:", "Please analyze this codebase and create a CLAUDE.md file",
				"The user wants to clarify these questions.",
			},
			Summaries: []string{"This session is being continued from a previous conversation"},
			Plan: func(s string) (string, bool) {
				plan, ok := strings.CutPrefix(s, "Implement the following plan:")
				plan, _, _ = strings.Cut(plan, "If you need specific details from before exiting plan mode")
				return plan, ok
			},
		},
	},
}

func claudeFolder(u User) string { return u.folder("CLAUDE_CONFIG_DIR", ".claude") }

// isClaudeNotes recognises the folder, beside a project's sessions, in which Claude Code keeps notes of its own.
func isClaudeNotes(path string, siblings []string) bool {
	return filepath.Base(path) == "memory" && (strings.HasPrefix(filepath.Base(filepath.Dir(path)), "-") ||
		slices.ContainsFunc(siblings, func(name string) bool { return strings.HasSuffix(name, ".jsonl") }))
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
