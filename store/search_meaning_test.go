package store_test

import (
	"context"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// wordSet is a model that knows which words a text has, but not in what order, and two synonyms.
type wordSet struct{}

func (wordSet) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		v := make([]float32, 509)
		for word := range strings.FieldsSeq(strings.NewReplacer("automobile", "car", "garage", "shed").Replace(text)) {
			v[crc32.ChecksumIEEE([]byte(word))%509] = 1
		}
		vectors = append(vectors, v)
	}
	return vectors, nil
}

func TestOfEquallyCloseRowsTheOneThatRewordsTheQueryLeads(t *testing.T) {
	st, err := store.Open(t.Context(), t.TempDir(), "p", store.Options{Mode: store.Create})
	require.NoError(t, err)
	defer st.Close()
	between := strings.Repeat("rain ", 15)
	together, apart := between+"car shed", "car "+between+"shed"
	records := []log.Record{{Run: &log.Run{}}}
	for _, text := range []string{apart, together} {
		row := memory.Row{Role: memory.RoleUser, Text: text, Origin: text}
		row.SHA = row.Sum()
		records = append(records, log.Record{Row: &row})
	}
	require.NoError(t, st.WriteRun(t.Context(), log.Evidence, append(records, log.Record{End: &log.End{Reason: log.Completed}})...))
	require.NoError(t, st.Embed(t.Context(), wordSet{}, nil, func(int, int) {}))

	search, err := st.Search("automobile garage", store.RowFilter{})
	require.NoError(t, err)
	search.AddMeaning(t.Context(), wordSet{})
	hits, err := search.Rows(2)
	require.NoError(t, err)
	require.Len(t, hits, 2)
	assert.Equal(t, together, hits[0].Text)
	assert.InDelta(t, hits[0].Closeness, hits[1].Closeness, 0)
	assert.Greater(t, hits[0].Score, 1.5*hits[1].Score)
}
