package brief

import (
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/install"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/host"
)

// Reader is the session that a brief is for. Every field is optional.
type Reader struct {
	Host *host.Host
	// Session is its id, and Dir the folder that it started in.
	Session, Dir string
	// Patience is how long it can wait for a search of the checkout. A session's start has none.
	Patience time.Duration
}

// UnknownHost loads no instruction file by itself. With no host at all, the usual files count.
var UnknownHost = new(host.Host)

// Command returns how a shell runs mem to reach the workspace, or "" if plain "mem" does.
func Command(ws *app.Workspace) string {
	flags, flagsErr := ws.Flags()
	program, programErr := install.Self(flags)
	if flagsErr != nil || programErr != nil {
		return ""
	}
	return program.Spelling()
}

// instructions returns what the reader's host loads by itself in the checkout at root.
func (r Reader) instructions(root string) string {
	user, _ := host.CurrentUser() // With no home folder, the user has no files.
	start := host.Start{User: user, Root: root, Dir: root}
	if dir := project.Physical(r.Dir); r.Dir != "" && project.Within(dir, root) {
		start.Dir = dir
	}
	switch {
	case r.Host == nil:
		return host.UsualInstructions(start)
	case r.Host.Instructions == nil:
		return ""
	}
	return r.Host.Instructions(start)
}
