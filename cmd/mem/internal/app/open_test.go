package app

import (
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
