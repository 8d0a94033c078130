package store

import (
	"context"
	"errors"
	"slices"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/meaning"
	"github.com/mem-engine/mem/memory"
)

const (
	// A batch of the cache ends at so many rows, or at the row that brings it to so many passages.
	batchRows, batchPassages = 400, 200
	// replyReach is how many rows before a reply its question may be.
	replyReach = 60
)

// Embedder gives texts that mean the same vectors that point the same way. It
// returns one for each text, and they need not be of length 1.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Embed brings the cache of vectors up to date, with the rows and with the texts
// of the entries. What it has done is kept whenever it tells progress, and the
// next call goes on from there. It does nothing while another process is at it.
func (s *Store) Embed(ctx context.Context, embedder Embedder, entries []string, progress func(done, total int)) (err error) {
	lock, err := disk.TryLock(s.streamLock("_vectors"), disk.Exclusive)
	if lock == nil {
		return err
	}
	defer lock.Unlock()
	cache, stale, err := s.openVectors()
	if err != nil {
		return err
	}
	defer cache.Close()
	w, err := cache.Extend(ctx, meaning.File(s.cache()), embedder, stale)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	if err := w.AddEntries(ctx, entries); err != nil {
		return err
	}
	for ctx.Err() == nil {
		// Another process may store rows meanwhile, and leave them to this one.
		var next, last int
		err := s.reads.QueryRow(`SELECT (SELECT coalesce(min(n), 0) FROM rows WHERE n > ? AND flags & ? = 0),
			(SELECT coalesce(max(n), 0) FROM rows)`, w.Row, flagErased).Scan(&next, &last)
		if err != nil || next == 0 {
			return indexError(err)
		}
		if err := s.embedFrom(ctx, w, next); err != nil {
			return err
		}
		progress(w.Row, max(last, w.Row))
	}
	return ctx.Err()
}

// embedFrom adds a batch of rows to the cache. The first is stored.
func (s *Store) embedFrom(ctx context.Context, w *meaning.Writer, first int) error {
	infos, err := s.RowsBetween(first-1-replyReach, first-1+batchRows)
	if err != nil {
		return err
	}
	last := infos[len(infos)-1]
	infos = slices.DeleteFunc(infos, func(info RowInfo) bool { return !meaning.Speaks(info.Role) })
	rows, err := s.ReadRows(infos)
	if err != nil {
		return err
	}
	var passages []meaning.Passage
	for i, info := range infos {
		var before *memory.Row
		if i > 0 && info.N-infos[i-1].N <= replyReach {
			before = &rows[i-1]
		}
		if info.N >= first {
			passages = append(passages, meaning.Passages(info.N, &rows[i], before)...)
		}
		if len(passages) >= batchPassages {
			last = info
			break
		}
	}
	return w.Add(ctx, passages, meaning.Position{Row: last.N, SHA: last.SHA.Short()})
}

// openVectors opens the cache, and reports whether it is of rows that the store
// no longer has under the same numbers, as after a repair or a restored backup.
func (s *Store) openVectors() (cache *meaning.Cache, stale bool, err error) {
	if cache, err = meaning.Open(meaning.File(s.cache())); err != nil || cache.Row == 0 {
		return cache, false, err
	}
	infos, err := s.RowsBetween(cache.Row-1, cache.Row)
	if err != nil {
		return nil, false, errors.Join(err, cache.Close())
	}
	return cache, len(infos) == 0 || infos[0].SHA.Short() != cache.SHA, nil
}
