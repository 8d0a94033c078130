package prose

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRestates(t *testing.T) {
	const same, unclear, different = 1, 0, -1
	const source = "Please indent with tabs and never push to main. The API uses Postgres; the API uses Redis for caching."
	for _, c := range []struct {
		statement, candidate string
		want                 int
	}{
		{"Use tabs.", "Always use tabs", same},
		{"Indent with tabs.", "Tab characters are the indentation", same},
		{"Tabs, not spaces.", "Mind how you indent", same},
		{"Indent with tabs.", "Do not push to main", different},
		{"The API uses Postgres.", "The API uses Redis for caching.", different},
		{"The API uses Postgres.", "Postgres is the API's database", same},
		{"Indent with tabs.", "Whitespace matters here", unclear},
	} {
		own, other := Restates(c.candidate, c.statement, source)
		assert.Equal(t, c.want, cmp.Compare(own, other), "%q after %q", c.candidate, c.statement)
	}
}
