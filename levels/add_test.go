package levels_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func TestAddedMessagesAreTreatedAsATranscriptsAre(t *testing.T) {
	st, err := store.Open(t.Context(), t.TempDir(), "shop", store.Options{Mode: store.Create})
	require.NoError(t, err)
	defer st.Close()
	project := levels.Project{Store: st}

	good := json.RawMessage(`{"role": "user", "content": "Log in to staging at postgres://app:tr0ub4dor3x@db/shop"}`)
	_, err = project.Add(t.Context(), "", []json.RawMessage{good})
	assert.ErrorContains(t, err, "name")
	_, err = project.Add(t.Context(), "s", []json.RawMessage{good, []byte(`{"content": "x"}`)})
	assert.ErrorContains(t, err, "message 1: no role")

	added, err := project.Add(t.Context(), "s", []json.RawMessage{good})
	require.NoError(t, err)
	assert.Equal(t, 1, added, "a refused call stores nothing")
	matches, err := project.Search("staging", levels.SearchOptions{})
	require.NoError(t, err)
	require.Len(t, matches, 1)
	assert.NotContains(t, matches[0].Text, "tr0ub4dor3x")
	assert.False(t, matches[0].Time.IsZero())
}
