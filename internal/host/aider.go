package host

import "github.com/mem-engine/mem/internal/transcript"

var aider = Host{
	Title:     "aider",
	Discovery: Discovery{InProject: aiderHistory},
	Format:    transcript.Format{Name: "aider", IsText: isAider, ReadText: readAider, SideFiles: []string{".aider.input.history"}},
}
