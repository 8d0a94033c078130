package lists

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func length(s string) int { return len(s) }

func TestTryEndsAtTheFirstError(t *testing.T) {
	var tried []string
	numbers, err := Try([]string{"1", "two", "3"}, func(s string) (int, error) {
		tried = append(tried, s)
		return strconv.Atoi(s)
	})
	assert.ErrorIs(t, err, strconv.ErrSyntax)
	assert.Nil(t, numbers)
	assert.Equal(t, []string{"1", "two"}, tried)
}

// JSON tells the two apart.
func TestWhichEmptyResultsAreNil(t *testing.T) {
	numbers, err := Try(nil, strconv.Atoi)
	assert.NoError(t, err)
	assert.Equal(t, []int{}, numbers)
	assert.Equal(t, []int{}, Map(nil, length))
	assert.Nil(t, Choose([]string{"a"}, func(s string) (string, bool) { return s, false }))
}

func TestDistinctKeepsTheFirstOfAKeyAndByTheLast(t *testing.T) {
	words := []string{"a", "bb", "c", "dd", "eee"}
	assert.Equal(t, []string{"a", "bb", "eee"}, Distinct(words, length))
	assert.Equal(t, map[int]string{1: "c", 2: "dd", 3: "eee"}, By(words, length))
}
