package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/mem-engine/mem/cmd/mem/internal/sessions"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// Branch returns the branch that the working folder has checked out, or "".
func (w *Workspace) Branch() string {
	if checkout, ok := git.At(w.Project.Root); ok {
		return checkout.Branch()
	}
	return ""
}

// OpenFresh opens the project, having stored what its transcripts have gained.
// A session that stopped at a limit has not ended, so no hook has read it. If
// that fails, options.Notify is told and the store is as it was.
func (w *Workspace) OpenFresh(ctx context.Context, options store.Options) (*levels.Project, error) {
	var paths []string
	checkout, err := w.Checkout()
	// A store that was only ever named must not take in this folder's sessions unasked.
	if err == nil && checkout.Name == w.Project.Name {
		search, searchErr := w.Transcripts(ctx)
		paths, err = search.Paths(), searchErr
	}
	if options.Mode = store.Existing; len(paths) > 0 && !w.Config.Hooks.Off()(checkout.Root) {
		options.Mode = store.Create
	}
	if options.Mode == store.Create && !w.Stored() && options.Notify != nil {
		options.Notify(fmt.Sprintf("reading %s for the first time", text.Count(len(paths), "transcript")))
	}
	p, openErr := w.Open(ctx, options)
	if openErr != nil {
		return nil, openErr
	}
	if options.Mode == store.Create {
		_, err = p.Ingest(ctx, paths...)
	}
	if err != nil && !errors.Is(err, levels.ErrNothingUsable) && options.Notify != nil {
		options.Notify(fmt.Sprintf("the latest transcripts were not read: %v", err))
	}
	return p, nil
}

// Resume says where a session left off: the one whose id is or starts with id,
// or with an empty id this branch's latest.
func (w *Workspace) Resume(ctx context.Context, id string, options store.Options) (sessions.Resumed, error) {
	p, err := w.OpenFresh(ctx, options)
	if err != nil {
		return sessions.Resumed{}, err
	}
	resumed, err := sessions.Resume(p.Store, sessions.Choice{ID: id, Branch: w.Branch(), Chars: w.Config.Compact.Options().SummaryChars})
	return resumed, errors.Join(err, p.Store.Close())
}
