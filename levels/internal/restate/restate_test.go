package restate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJudge(t *testing.T) {
	const source = "Please indent with tabs and never push to main. The API uses Postgres; the API uses Redis for caching."
	for _, c := range []struct {
		statement, candidate string
		want                 Verdict
	}{
		{"Use tabs.", "Always use tabs", Same},
		{"Indent with tabs.", "Tab characters are the indentation", Same},
		{"Tabs, not spaces.", "Mind how you indent", Same},
		{"Indent with tabs.", "Do not push to main", Different},
		{"The API uses Postgres.", "The API uses Redis for caching.", Different},
		{"The API uses Postgres.", "Postgres is the API's database", Same},
		{"Indent with tabs.", "Whitespace matters here", Unclear},
	} {
		assert.Equal(t, c.want, Judge(c.candidate, c.statement, source), "%q after %q", c.candidate, c.statement)
	}
}
