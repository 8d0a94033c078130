package host

import "github.com/mem-engine/mem/internal/transcript"

var copilot = Host{
	Title:  "Copilot CLI",
	Setup:  copilotSetup,
	Format: transcript.Format{Name: "copilot"},
}

func copilotFolder(u User) string { return u.folder("COPILOT_HOME", ".copilot") }
