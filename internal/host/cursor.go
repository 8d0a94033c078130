package host

import (
	"path/filepath"

	"github.com/mem-engine/mem/internal/transcript"
)

var cursor = Host{
	Title:  "Cursor",
	Setup:  cursorSetup,
	Format: transcript.Format{Name: "cursor"},
}

func cursorFolder(u User) string { return filepath.Join(u.Home, ".cursor") }
