package compact_test

import (
	"testing"
	"unicode/utf8"

	"github.com/mem-engine/mem/loop/chat"
)

// BenchmarkEpochs compacts one session after each of 200 equal epochs. Each
// summary must be within its budget and hold the line kept in the first. The
// metric is what the 200th compaction gives the client over what the 5th did.
func BenchmarkEpochs(b *testing.B) {
	const epochs, edits, limit = 200, 16, 1.1 // an epoch is about 9,000 characters
	echo := func(req chat.Request) (string, error) { return sent(req), nil }
	for name, m := range map[string]*model{"embedded": nil, "model": {summarise: echo, merge: echo}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				result, given := age(b, epochs, edits, options(m, 0, 0))
				growth := float64(given[epochs-1]) / float64(given[4])
				b.ReportMetric(growth, "200th/5th")
				b.ReportMetric(float64(utf8.RuneCountInString(result.Summary)), "summary-chars")
				if growth > limit {
					b.Errorf("the 200th compaction gave the client %d characters, and the 5th %d", given[epochs-1], given[4])
				}
			}
		})
	}
}
