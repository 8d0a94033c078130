package meaning

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

// counter is a model with a dimension for each word that it has met.
type counter map[string]int

func (c counter) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		v := make([]float32, 64)
		for word := range strings.FieldsSeq(text) {
			if _, met := c[word]; !met {
				c[word] = len(c)
			}
			v[c[word]]++
		}
		vectors = append(vectors, v)
	}
	return vectors, nil
}

// compared compares a query and its words with rows, each of which is a list of passages.
func compared(t *testing.T, query string, rows ...[]string) *Query {
	t.Helper()
	path, model := File(t.TempDir()), counter{}
	empty, err := Open(path)
	require.NoError(t, err)
	w, err := empty.Extend(t.Context(), path, model, false)
	require.NoError(t, err)
	var passages []Passage
	for i, row := range rows {
		for _, text := range row {
			passages = append(passages, Passage{Text: text, key: search.KeyOf(int64(i+1), memory.RoleUser, 0)})
		}
	}
	require.NoError(t, w.Add(t.Context(), passages, Position{Row: len(rows)}))
	require.NoError(t, w.Close())

	cache, err := Open(path)
	require.NoError(t, err)
	defer cache.Close()
	q, err := cache.Compare(t.Context(), model, query, strings.Fields(query))
	require.NoError(t, err)
	return q
}

func TestARowIsKnownByItsTwoBestPassages(t *testing.T) {
	t.Parallel()
	const best, second, other = "red kite", "red boat", "blue boat"
	q := compared(t, best, []string{best, second, other}, []string{other, second, best}, []string{other, best, second}, []string{second})
	for n := 1; n <= 3; n++ {
		assert.InDelta(t, 1, q.Row(n).Closeness, 0.01, n)
		assert.InDelta(t, 0.5, q.Row(n).Second, 0.01, n)
	}
	assert.Zero(t, q.Row(4).Second)
	assert.InDelta(t, 1, q.Row(4).Around, 0.01)
}

func TestOverlapIsTheClosenessToSharedWords(t *testing.T) {
	t.Parallel()
	words, onlyRed := []string{"red", "kite"}, []float64{0.5, 0}
	q := compared(t, "red kite", []string{"red"}, []string{"red kite boat sail"})
	assert.InDelta(t, 0.5, q.Overlap(q.Row(1), words, onlyRed), 0.01)
	assert.InDelta(t, 0.25, q.Overlap(q.Row(2), words, onlyRed), 0.01)
	assert.Zero(t, q.Overlap(q.Row(1), words, []float64{0, 0}))
	assert.Positive(t, q.Overlap(q.Row(1), []string{"unsent"}, []float64{1}), "a word with no vector is guessed at")
}
