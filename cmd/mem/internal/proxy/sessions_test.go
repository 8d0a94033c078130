package proxy

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
)

// faulty is a context that panics when the store is opened with it.
type faulty struct{ context.Context }

func (faulty) Deadline() (time.Time, bool) { panic("a bug") }

func TestAPanicInStoringIsAFailedWrite(t *testing.T) {
	ws := app.Workspace{Home: t.TempDir(), Named: true}
	ws.Project.Name, ws.Project.Root = "p", t.TempDir()
	r := startSessionWriter(faulty{t.Context()}, project{ws}, func(string) {})
	r.queue <- conversation{[]json.RawMessage{[]byte(`{"role":"user","content":"Hello."}`)}, time.Now()}
	assert.ErrorContains(t, r.close(), "the latest messages are not stored: panic: a bug")
}
