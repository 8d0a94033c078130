package workspace

import (
	"context"
	"errors"

	"github.com/mem-engine/mem/cmd/mem/internal/sessions"
	"github.com/mem-engine/mem/cmd/mem/internal/workstate"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Handover returns the checkout's handover file.
func (w *Workspace) Handover() workstate.Handover { return workstate.HandoverAt(w.Project.Root) }

// LatestRows returns the rows of the project's latest session: from its transcript,
// which is ahead of the store, or else from the store. There may be none.
func (w *Workspace) LatestRows(ctx context.Context, open store.Options) ([]memory.Row, error) {
	search, err := w.Transcripts(ctx)
	if err != nil {
		return nil, err
	}
	if path := search.Latest(); path != "" {
		session, _, err := levels.ReadSession(ctx, path)
		return session.Rows(), err
	}
	if !w.Stored() {
		return nil, nil
	}
	p, err := w.Open(ctx, open)
	if err != nil {
		return nil, err
	}
	defer p.Store.Close()
	latest, err := sessions.Latest(p.Store, w.Branch(), "")
	if errors.Is(err, sessions.ErrNone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	infos, err := p.Store.RowsOfSession(latest.ID)
	if err != nil {
		return nil, err
	}
	return p.Store.ReadRows(infos)
}
