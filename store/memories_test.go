package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/store"
)

func TestAMemoryIsEachCallersOwn(t *testing.T) {
	s := newStory()
	st, err := store.Open(t.Context(), s.write(t), "p", store.Options{})
	require.NoError(t, err)
	defer st.Close()

	for range 3 {
		m, err := st.Memory(s.l1.SHA)
		require.NoError(t, err)
		assert.Equal(t, s.l1, m)
		m.Parents[0], m.Entries[0].Text, m.Entries[0].Evidence[0] = "changed", "changed", "changed"
	}
}
