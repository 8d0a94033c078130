package host

import (
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/internal/transcript"
)

var copilot = Host{
	Title:     "Copilot CLI",
	Setup:     copilotSetup,
	Model:     &copilotModel,
	Discovery: Discovery{Places: placeIn(copilotFolder, "session-state", "*/events.jsonl", "*.jsonl")},
	Format: transcript.Format{
		Name:      "copilot",
		IsRecord:  isCopilot,
		NewReader: func(b *transcript.Builder) transcript.Reader { return &copilotReader{b: b, firstOf: map[string]int{}} },
		Deletes:   true,
		Hidden:    ".copilot",
		// A session's folder also has its plan, checkpoints and snapshots.
		IsSide: func(path string, siblings []string) bool {
			return filepath.Base(path) != "events.jsonl" && slices.Contains(siblings, "workspace.yaml") &&
				(slices.Contains(siblings, "events.jsonl") || filepath.Base(filepath.Dir(filepath.Dir(path))) == "session-state")
		},
		Injected: transcript.Injected{Elements: []string{"current_datetime", "tagged_files"}},
	},
}

func copilotFolder(u User) string { return u.folder("COPILOT_HOME", ".copilot") }
