package search

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIdentifiersOfAQuery(t *testing.T) {
	for word, want := range map[string]bool{
		"retryLimit": true, "RETRY_LIMIT": true, "store/open.go": true, "NewHTTPClient": true,
		"retry": false, "GitHub": false, "built-in": false, "can't": false,
	} {
		assert.Equal(t, want, Among("where is "+word, nil).Names("It is "+word+" here."), word)
	}
}
