// Package recall brings up the history when it is needed: what worked the last
// time that a command failed this way, and the entries that bear on a prompt.
// It uses no model, and only reads the store, as it is.
package recall

import (
	"context"
	"path/filepath"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Session is the session that a hook is called for.
type Session struct {
	ID string
	// Dir is a folder for its files, which need not exist yet.
	Dir string
}

// OnFailure returns what got an earlier session past the error in a command's
// output, or "". A session is told of each error once. Any output may be given,
// since a pipe can hide a failure: one with no error in it opens no store.
func OnFailure(ctx context.Context, ws *app.Workspace, session Session, command, output string) (string, error) {
	now, ok := failureOf(command, output)
	if !ok || !ws.Config.Hooks.GivesHints() {
		return "", nil
	}
	found, err := app.Get(ctx, ws, store.Peek, func(p *levels.Project) (*fix, error) { return findFix(p.Store, session.ID, now) })
	if found == nil || err != nil {
		return "", errs.Except(err, store.ErrNoProject)
	}
	if first, err := session.tell(now.signature); !first {
		return "", err
	}
	return found.String(), nil
}

// tell records that the session is told a thing, and reports whether this is the
// first time. Of several hooks at once, one is first.
func (s Session) tell(thing string) (first bool, err error) {
	return disk.Mark(filepath.Join(s.Dir, "told-"+string(memory.Digest(thing))))
}
