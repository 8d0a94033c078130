package levels

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/store"
)

func TestAPanicInAQueryOrASearchIsAnErrorAndTheStoreStaysWhole(t *testing.T) {
	for name, fault := range map[string]Project{
		"embedded": {Progress: func(Progress) { panic("a bug") }},
		"model":    {Model: &Model{Client: clientFunc(func(context.Context, loop.Request) (loop.Reply, error) { panic("a bug") })}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, home := t.Context(), t.TempDir()
			st, err := store.Open(ctx, home, "p", store.Options{Mode: store.Create})
			require.NoError(t, err)
			defer st.Close()
			p := Project{Store: st, Shared: func() []SharedEntry { panic("a bug") }}
			_, err = p.Add(ctx, "monday", []json.RawMessage{[]byte(`{"role": "user", "content": "Never edit the generated client by hand."}`)})
			require.NoError(t, err)

			fault.Store = st
			_, err = fault.Extract(ctx, ExtractOptions{})
			require.ErrorContains(t, err, "panic: a bug")
			_, err = p.Search("client", SearchOptions{})
			require.ErrorContains(t, err, "panic: a bug")

			updated, err := p.Update(ctx, UpdateOptions{})
			require.NoError(t, err)
			assert.Len(t, updated.Memory.Entries, 1)
			report, err := store.Verify(ctx, home, "p", store.Options{})
			require.NoError(t, err)
			assert.True(t, report.OK)
		})
	}
}

func TestAPanicInReadingASourceReachesTheConsumer(t *testing.T) {
	good := source{read: func(context.Context) (transcript.File, error) { return transcript.File{}, nil }}
	bad := source{read: func(context.Context) (transcript.File, error) { panic("a bug") }}
	var failed []bool
	for _, err := range readAhead(t.Context(), []source{good, bad, bad, good}) {
		failed = append(failed, err != nil)
	}
	assert.Equal(t, []bool{false, true, true, false}, failed)
}

func TestAPanicInReadingChunksIsNotTheirEnd(t *testing.T) {
	branches, pump := tee(func(func(loop.Input, error) bool) { panic("a bug") }, 2)
	pump()
	for _, b := range branches {
		assert.ErrorContains(t, (<-b.items).err, "panic: a bug")
	}
}
