package app

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func TestAPanicClosesTheStore(t *testing.T) {
	w := &Workspace{Home: t.TempDir(), Project: project.Project{Name: "p"}, Named: true, request: Request{Wait: time.Second}}
	require.Panics(t, func() { _ = w.Do(t.Context(), store.Create, func(*levels.Project) error { panic("a bug") }) })
	require.NoError(t, w.Rebuild(t.Context()), "this needs the store to itself")
}

func TestAnErasureHealsADamagedIndex(t *testing.T) {
	w := &Workspace{Home: t.TempDir(), Project: project.Project{Name: "p"}, Named: true}
	require.NoError(t, w.Do(t.Context(), store.Create, func(p *levels.Project) error {
		_, err := p.Note(t.Context(), "The staging host is called zebra.")
		return err
	}))
	index, err := sql.Open("sqlite3", filepath.Join(w.Home, "index", "p.db"))
	require.NoError(t, err)
	_, err = index.Exec("DROP TABLE spans")
	require.NoError(t, errors.Join(err, index.Close()))

	erasure, err := w.erase(t.Context(), store.Selection{Text: "zebra"})
	require.NoError(t, err)
	require.Len(t, erasure.Rows, 1)
}
