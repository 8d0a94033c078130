package prose

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPeriods(t *testing.T) {
	first, last := time.Date(2025, 11, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)
	for query, want := range map[string]string{
		"the outage on 2026-03-14":  "2026-03-13..2026-03-17 ",
		"March 14th, 2026?":         "2026-03-13..2026-03-17 ",
		"on 14 Mar":                 "2025-03-13..2025-03-17 2026-03-13..2026-03-17 ",
		"what broke in Dec 2025":    "2025-12-01..2026-01-01 ",
		"it may fail on port 2026":  "",
		"dec is the decoder's name": "",
	} {
		got := ""
		for _, p := range Periods(query, first, last) {
			got += fmt.Sprintf("%s..%s ", p.Since.Format(time.DateOnly), p.Until.Format(time.DateOnly))
		}
		assert.Equal(t, want, got, query)
	}
}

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
