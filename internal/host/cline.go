package host

import (
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/internal/transcript"
)

var cline = Host{
	Title: "Cline",
	Format: transcript.Format{
		Name:       "cline",
		IsMessage:  isCline,
		NewDialect: newClineReader,
		// A task's folder also has the same conversation as it was shown, and the task's settings.
		IsSide: func(path string, siblings []string) bool {
			return filepath.Base(path) != clineHistory && slices.Contains(siblings, clineHistory) && slices.Contains(siblings, "ui_messages.json")
		},
		Injected: transcript.Injected{
			Elements: []string{"environment_details", "explicit_instructions", "file_content", "folder_content", "url_content"},
			Starts: []string{
				"[TASK RESUMPTION]", "[ERROR] You did not use a tool", "[NOTE] Some previous conversation history",
				"# task_progress", "(The user did not provide a new message",
			},
			OwnStarts: []string{"# TODO LIST", "# TASK PROGRESS", "# AUTOMATIC TODO LIST"},
		},
	},
}

const clineHistory = "api_conversation_history.json"
