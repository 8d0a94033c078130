package meaning

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/lists"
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

// fill adds passages to the cache in a file.
func fill(t *testing.T, path string, model Embedder, passages []Passage) {
	t.Helper()
	cache, err := Open(path)
	require.NoError(t, err)
	defer cache.Close()
	w, err := cache.Extend(t.Context(), path, model, false)
	require.NoError(t, err)
	require.NoError(t, w.Add(t.Context(), passages, Position{Row: int(passages[len(passages)-1].key.Row())}))
	require.NoError(t, w.Close())
}

// compared compares a query and its words with rows, each of which is a list of passages.
func compared(t *testing.T, query string, rows ...[]string) *Query {
	t.Helper()
	var passages []Passage
	for i, row := range rows {
		for _, text := range row {
			passages = append(passages, Passage{Text: text, key: search.KeyOf(int64(i+1), memory.RoleUser, 0)})
		}
	}
	return comparedWith(t, counter{}, query, passages)
}

func comparedWith(t *testing.T, model Embedder, query string, passages []Passage) *Query {
	t.Helper()
	path := File(t.TempDir())
	fill(t, path, model, passages)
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

func TestAWeightySentenceIsNotDrownedByItsPassage(t *testing.T) {
	t.Parallel()
	const (
		rule = "Never push to main without running the tests."
		talk = "Thanks, that looks much nicer now. I had a quick look at the page this morning."
	)
	row := &memory.Row{Role: memory.RoleUser, Text: talk + " " + rule}
	passages := Passages(1, row, nil)
	require.Equal(t, []string{row.Text, rule}, lists.Map(passages, Passage.embedded), "small talk has no vector of its own")

	m := comparedWith(t, counter{}, rule, passages).Row(1)
	assert.InDelta(t, 1, m.Closeness, 0.01)
	assert.Zero(t, m.Second, "a passage does not second its own sentence")
	assert.Len(t, Passages(1, &memory.Row{Role: memory.RoleUser, Text: rule}, nil), 1)

	row.Text = strings.Repeat("It rained. ", 21) + row.Text
	assert.Equal(t, talk+" "+rule, comparedWith(t, counter{}, rule, Passages(1, row, nil)).Row(1).Passage(row), "the whole passage is quoted")
}

func TestACacheOfAnEarlierLayoutIsMadeAgain(t *testing.T) {
	t.Parallel()
	path, model := File(t.TempDir()), counter{}
	passages := []Passage{{Text: "red kite", key: search.KeyOf(1, memory.RoleUser, 0)}}
	fill(t, path, model, passages)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, append([]byte("mem vectors 1\n"), whole[len(magic):]...), 0o600))

	fill(t, path, model, passages)
	again, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, whole, again)
}
