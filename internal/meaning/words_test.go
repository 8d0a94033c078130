package meaning

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

func TestWhichWordsGetAVector(t *testing.T) {
	t.Parallel()
	text := "The CI's retryLimit in über_job.go is 3 since 4f2a9c1d, 部署Puma " + strings.Repeat("x", longestWord+1)
	assert.Equal(t, []string{"ci", "retry", "limit", "über", "job", "go", "since", "puma"}, slices.Collect(wordsOf(text)))
}

func TestAWordIsStoredOnce(t *testing.T) {
	t.Parallel()
	path, model := File(t.TempDir()), counter{}
	for i, text := range []string{"red red kite", "Red boat"} {
		fill(t, path, model, []Passage{{Text: text, key: search.KeyOf(int64(i+1), memory.RoleUser, 0)}})
	}
	cache, err := Open(path)
	require.NoError(t, err)
	defer cache.Close()
	words := lists.Choose(cache.items, func(it item) (uint64, bool) { return it.sum(), it.kind() == ofWord })
	assert.ElementsMatch(t, lists.Map([]string{"red", "kite", "boat"}, sumOf), words)
}

func TestAParaphraseHasLikeWordsCloseTogether(t *testing.T) {
	t.Parallel()
	model := counter{"automobile": 0, "car": 0, "garage": 1, "shed": 1}
	words, stakes := []string{"automobile", "garage", "bay_9"}, []float64{0.5, 0.3, 0.2}
	q := comparedWith(t, model, strings.Join(words, " "), []Passage{{Text: "car shed rain", key: search.KeyOf(1, memory.RoleUser, 0)}})
	for text, want := range map[string]float64{
		"The Car is in the shed.": 0.8,
		"carShed":                 0.8,
		"a car, a car":            0.5,
		"garage":                  0.3,
		"rain, or a van":          0,
		"":                        0,
		"shed " + strings.Repeat("rain ", stretch-2) + "car": 0.8,
		"shed " + strings.Repeat("rain ", stretch-1) + "car": 0.5,
	} {
		assert.InDelta(t, want, q.Paraphrase(text, words, stakes, []float64{0, 0, 0}), 0.01, text)
	}
	assert.InDelta(t, 0.7, q.Paraphrase("car in bay_9", words, stakes, []float64{0, 0, 0.2}), 0.01, "an identifier counts only as itself")
}
