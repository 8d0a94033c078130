package levels

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/forgotten"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// SelectSession selects, for [store.Erase], the session with the given id or
// start of one. What its transcript holds that is not stored yet is barred too.
func (p *Project) SelectSession(ctx context.Context, ref string) (store.Selection, error) {
	selection := store.Selection{Subject: memory.Digest("mem/forget/session/1", ref)}
	id, err := p.Store.SessionID(ref)
	if errors.Is(err, store.ErrNotFound) {
		return selection, p.requireForgotten(selection, err)
	} else if err != nil {
		return store.Selection{}, err
	}
	stored, err := p.Store.RowsOfSession(id)
	if err != nil {
		return store.Selection{}, err
	}
	sources := lists.Sorted(lists.Map(stored, func(row store.RowInfo) string { return row.Source }))
	unstored, err := rowsAt(ctx, sources, func(row *memory.Row) bool { return row.Session == id })
	selection.Rows, selection.Sessions = append(shasOf(stored), unstored...), []log.SessionMark{log.MarkSession(id, time.Now())}
	return selection, err
}

// SelectSource selects, for [store.Erase], all that was read from a file or from
// under a folder, and all that is there now: a copy's rows are stored under the
// name of the original. The path need not exist any more.
func (p *Project) SelectSource(ctx context.Context, path string) (store.Selection, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return store.Selection{}, err
	}
	names := []string{absolute, path}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		names = append(names, resolved)
	}
	selection := store.Selection{Subject: sourceSubject(absolute)}
	if selection.Rows, err = rowsAt(ctx, names[:1], func(*memory.Row) bool { return true }); err != nil {
		return selection, err
	}
	for _, name := range names {
		stored, err := p.Store.RowsOfSource(name)
		if err != nil {
			return selection, err
		}
		selection.Rows = append(selection.Rows, shasOf(stored)...)
	}
	if len(selection.Rows) == 0 {
		err = p.requireForgotten(selection, fmt.Errorf("source %s: %w", absolute, store.ErrNotFound))
	}
	return selection, err
}

func sourceSubject(absolute string) memory.SHA { return memory.Digest("mem/forget/source/1", absolute) }

// sourceForgotten reports whether a file, or a folder that holds it, was ever forgotten.
func sourceForgotten(filter forgotten.Filter, path string) bool {
	for ; !filter.Subjects[sourceSubject(path)]; path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// requireForgotten returns missing unless the subject was forgotten before, so
// that an interrupted command can be given again.
func (p *Project) requireForgotten(selection store.Selection, missing error) error {
	tombstones, err := p.Store.Tombstones()
	if err != nil || slices.ContainsFunc(tombstones, func(t log.Tombstone) bool { return t.Subject == selection.Subject }) {
		return err
	}
	return missing
}

// rowsAt returns the shas of the chosen rows that the paths hold now. What cannot be read holds none.
func rowsAt(ctx context.Context, paths []string, choose func(*memory.Row) bool) ([]memory.SHA, error) {
	sources, _, _ := findSources(ctx, "", paths)
	var shas []memory.SHA
	for read, err := range readAhead(ctx, sources) {
		if err != nil {
			return nil, err
		}
		for i := range read.file.Rows {
			if row := &read.file.Rows[i]; choose(row) {
				shas = append(shas, row.SHA)
			}
		}
	}
	return shas, ctx.Err()
}

func shasOf(rows []store.RowInfo) []memory.SHA {
	return lists.Map(rows, func(row store.RowInfo) memory.SHA { return row.SHA })
}

// forgottenFilter returns all that the project was told to forget.
func (p *Project) forgottenFilter() (forgotten.Filter, error) {
	tombstones, err := p.Store.Tombstones()
	return forgotten.All(tombstones), err
}

// forgottenTexts returns the texts that the project was told to forget.
func (p *Project) forgottenTexts() (forgotten.Marks, error) {
	tombstones, err := p.Store.Tombstones()
	return forgotten.Of(tombstones), err
}
