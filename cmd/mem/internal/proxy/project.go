package proxy

import (
	"cmp"
	"context"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// project is where conversations and their summaries are kept. The store is open
// only for the length of a call, so that other commands can have it to themselves.
// Each call has a copy of the workspace, which is not safe for concurrent use.
type project struct{ ws app.Workspace }

func (p project) compact(ctx context.Context, session compact.Session, opts compact.Options) (compact.Result, error) {
	return p.ws.Compact(ctx, session, opts)
}

// model returns the model that writes summaries, or nil. Each call starts a run, as the caps count them.
func (p project) model() (chat.Model, error) {
	return p.ws.ModelFor(p.ws.Project.Root, compact.Session{})
}

func (p project) store(ctx context.Context, rows []memory.Row) error {
	return p.ws.Do(ctx, store.Create, func(opened *levels.Project) error {
		_, err := opened.AddRows(ctx, rows)
		return err
	})
}

// brief returns the project's memory, in at most limit bytes unless that is zero.
func (p project) brief(ctx context.Context, limit int) (string, error) {
	material, err := brief.Gather(ctx, &p.ws, store.Existing, brief.Reader{Host: brief.UnknownHost})
	usual := cmp.Or(p.ws.Config.Context.Bytes, brief.DefaultBytes)
	return material.Write(min(cmp.Or(limit, usual), usual)).Text, err
}

func (p project) erasures() int {
	n, _ := store.Erasures(p.ws.Home, p.ws.Project.Name) // a store that cannot be read says so when it is next written
	return n
}
