package host

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
)

var cursor = Host{
	Title: "Cursor",
	Setup: cursorSetup,
	Discovery: Discovery{
		Places:    placeIn(cursorFolder, "projects", "*/agent-transcripts/*/*.jsonl", "*/agent-transcripts/*.jsonl"),
		Locate:    locateCursor,
		Subagents: func(path string) string { return filepath.Join(filepath.Dir(path), "subagents") },
	},
	Format: transcript.Format{
		Name:      "cursor",
		IsRecord:  isCursor,
		NewReader: newCursorReader,
		Hidden:    ".cursor", SideFolders: []string{"agent-tools"},
		Injected: transcript.Injected{
			Starts: []string{
				"<user_info>", "<git_status>", "<open_and_recently_viewed_files>", "<agent_transcripts>", "<cursor_commands>",
				"Briefly inform the user about the task result", "Perform any necessary follow-up actions in response to", "Execute the selected diff-tab", "You are the forked subagent",
			},
			// What comes before these words is the plan's title.
			Plan: func(s string) (string, bool) {
				title, rest, ok := strings.Cut(s, "Implement the plan as specified, it is attached for your reference.")
				return title, ok && strings.HasSuffix(rest, "completed all the to-dos.")
			},
			// All that Cursor puts around this element is its own.
			Unwrap: func(s string) string {
				if _, query, ok := strings.Cut(s, "<user_query>"); ok && text.HasAnyPrefix(s, "<", "[Image") {
					if end := strings.LastIndex(query, "</user_query>"); end >= 0 {
						return query[:end]
					}
				}
				return s
			},
			Summaries: []string{"[Previous conversation summary]"},
		},
	},
}

func cursorFolder(u User) string { return filepath.Join(u.Home, ".cursor") }

// cursorName is what Cursor calls a working folder: its letters and digits, with a hyphen between runs of them.
func cursorName(dir string) string {
	return strings.Join(strings.FieldsFunc(claudeName(dir), func(r rune) bool { return r == '-' }), "-")
}

// locateCursor finds the working folders that Cursor's names stand for. Several
// can have one name, so a folder that is known comes before one that merely exists.
func locateCursor(_ User, sessions []*transcript.Header, folders []string) {
	named := map[string]string{}
	for _, folder := range folders {
		named[cursorName(folder)] = folder
	}
	for _, s := range sessions {
		if _, looked := named[s.ProjectHash]; !looked {
			named[s.ProjectHash] = findCursorFolder("/", s.ProjectHash)
		}
		s.Dir = named[s.ProjectHash]
	}
}

// findCursorFolder returns the folder under dir that has the given name, or "".
func findCursorFolder(dir, name string) string {
	entries, _ := os.ReadDir(dir) // what is no folder, or is closed, holds none
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch start := cursorName(path); {
		case entry.Type().IsRegular():
		case start == name:
			return path
		case strings.HasPrefix(name, start+"-") && len(start) > len(cursorName(dir)):
			if found := findCursorFolder(path, name); found != "" {
				return found
			}
		}
	}
	return ""
}
