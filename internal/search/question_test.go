package search

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPeriodsAsked(t *testing.T) {
	wednesday := time.Date(2026, 3, 4, 0, 30, 0, 0, time.FixedZone("", 2*60*60))
	for question, want := range map[string]string{
		"What did we do on 24 February?":          "2026-02-24T00:00:00Z 24h0m0s",
		"what was done on the 3rd of March, 2025": "2025-03-03T00:00:00Z 24h0m0s",
		"what changed in February?":               "2026-02-01T00:00:00Z 672h0m0s",
		"What did I work on yesterday?":           "2026-03-03T00:00:00+02:00 24h0m0s",
		"what happened last week":                 "2026-02-23T00:00:00+02:00 168h0m0s",
		"what did we do to the importer today?":   "",
		"why did the build fail on 24 February?":  "",
		"2026-02-24":                              "",
		"what did we do?":                         "",
	} {
		got := ""
		if periods := PeriodsAsked(question, wednesday); periods != nil {
			got = periods[0].Since.Format(time.RFC3339) + " " + periods[0].Until.Sub(periods[0].Since).String()
		}
		assert.Equal(t, want, got, question)
	}
}

func TestIdentifiersOfAQuery(t *testing.T) {
	for word, want := range map[string]bool{
		"retryLimit": true, "RETRY_LIMIT": true, "store/open.go": true, "NewHTTPClient": true,
		"retry": false, "GitHub": false, "built-in": false, "can't": false,
	} {
		assert.Equal(t, want, Among("where is "+word, nil).Names("It is "+word+" here."), word)
	}
}
