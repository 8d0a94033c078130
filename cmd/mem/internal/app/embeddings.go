package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/embed"
	"github.com/mem-engine/mem/internal/meaning"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// A first embedding can take minutes, and `forget` needs the store to itself. So
// the store is closed after each stint, for long enough for a waiting mem to take it.
const embedStint, embedPause = 10 * time.Second, 150 * time.Millisecond

// Embedder returns the configured source of vectors, or nil. It opens and contacts nothing.
func (w *Workspace) Embedder() (store.Embedder, error) {
	switch s := w.Config.Search; {
	case s.Embeddings == "":
		return nil, nil
	case s.Served():
		return embed.NewServer(s.Embeddings, s.Model, os.Getenv(s.APIKeyEnv))
	default:
		return embed.Folder(w.Config.ResolvePath(s.Embeddings)), nil
	}
}

// useEmbeddings lets the project search by meaning, if that is set up. A project
// that model.exclude covers is not sent to a server for vectors either.
func (w *Workspace) useEmbeddings(p *levels.Project) (err error) {
	if w.Config.Search.Served() {
		if places, err := w.places(p); err != nil || w.Exclusion(places...) != "" {
			return err
		}
	}
	p.Embedder, err = w.Embedder()
	return err
}

// Embed brings the project's vectors up to date, if search by meaning is set up.
func (w *Workspace) Embed(ctx context.Context) error {
	errStintOver := errors.New("the stint is over")
	for w.Config.Search.Embeddings != "" && w.Stored() {
		stint, stop := context.WithCancelCause(ctx)
		err := w.Do(ctx, store.Existing, func(p *levels.Project) error {
			began := time.Now()
			p.Progress = func(at levels.Progress) {
				if w.progress(at); time.Since(began) > embedStint {
					stop(errStintOver)
				}
			}
			if err := w.useEmbeddings(p); err != nil {
				return err
			}
			return p.Embed(stint)
		})
		if stop(nil); !errors.Is(context.Cause(stint), errStintOver) {
			return err
		}
		time.Sleep(embedPause)
	}
	return nil
}

// tryEmbedding is Embed after work that stands without it, so a failure is only a warning.
func (w *Workspace) tryEmbedding(ctx context.Context) error {
	if err := w.Embed(ctx); err != nil && ctx.Err() == nil {
		w.notify("%v", err)
	}
	return ctx.Err()
}

// EmbedAgain throws the project's vectors away, and makes them again if search by meaning is set up.
func (w *Workspace) EmbedAgain(ctx context.Context) error {
	if err := disk.Remove(meaning.File(w.CacheDir())); err != nil {
		return err
	}
	return w.tryEmbedding(ctx)
}

// DownloadEmbeddings fetches the model, or those of its files that are missing or
// damaged, and sets search.embeddings. It returns the model's folder.
func (w *Workspace) DownloadEmbeddings(ctx context.Context) (folder string, err error) {
	folder = filepath.Join(w.Home, "models", embed.MiniLM.Name())
	set := w.Config.Search.Embeddings
	if set != "" {
		if folder = w.Config.ResolvePath(set); w.Config.Search.Served() || filepath.Base(folder) != embed.MiniLM.Name() {
			return "", fmt.Errorf("%s sets search.embeddings already; take that line out to use %s", w.Config.Path, embed.MiniLM.Name())
		}
	}
	const megabyte = 1_000_000
	err = embed.MiniLM.Download(ctx, folder, func(bytes int) {
		w.progress(levels.Progress{Step: "download", Done: bytes / megabyte, Total: embed.MiniLM.Size() / megabyte})
	})
	if err != nil || set != "" {
		return folder, err
	}
	if _, err := config.Create(w.Config.Path); err != nil {
		return "", err
	}
	w.Config.Search.Embeddings = folder
	return folder, config.SetEmbeddings(w.Config.Path, folder)
}

func (w *Workspace) progress(at levels.Progress) {
	if w.request.Progress != nil {
		w.request.Progress(at)
	}
}
