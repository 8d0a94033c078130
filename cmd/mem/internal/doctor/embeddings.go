package doctor

import (
	"context"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/meaning"
)

func (r *Report) embeddings(ctx context.Context, w *app.Workspace) {
	embedder, err := w.Embedder()
	if err == nil && embedder == nil {
		r.add("search", OK, "by words alone; `mem init --embeddings` lets it go by meaning too")
		return
	}
	if err == nil {
		err = meaning.Try(ctx, embedder)
	}
	if err != nil {
		r.add("search", Failed, "%v", err)
		return
	}
	r.add("search", OK, "by words and by meaning, with %s", w.Config.Search.Embeddings)
}
