package compact_test

import (
	"fmt"
	"testing"
	"unicode/utf8"

	"github.com/mem-engine/mem/loop/chat"
)

// BenchmarkEpochs compacts one session after each of 200 equal epochs. Each
// summary must be within its budget and hold the line kept in the first. The
// metrics are the characters that the 200th compaction gives the client, over
// those of the 5th and of the 20th.
//
// The client is given the standing summary, which grows until it fills its budget.
// Epochs of 9,000 characters have all but filled it by the 5th; those of 2,000 take
// longer, so the limit applies to them from the 20th.
func BenchmarkEpochs(b *testing.B) {
	const epochs, limit = 200, 1.1
	echo := func(req chat.Request) (string, error) { return sent(req), nil }
	for _, size := range []struct{ chars, edits, fullAt int }{{9000, 16, 5}, {2000, 4, 20}} {
		for name, m := range map[string]*model{"embedded": nil, "model": {summarise: echo, merge: echo}} {
			b.Run(fmt.Sprintf("%s/%d", name, size.chars), func(b *testing.B) {
				for b.Loop() {
					result, given := age(b, epochs, size.edits, options(m, 0, 0))
					growth := func(since int) float64 { return float64(given[epochs-1]) / float64(given[since-1]) }
					b.ReportMetric(growth(5), "200th/5th")
					b.ReportMetric(growth(20), "200th/20th")
					b.ReportMetric(float64(utf8.RuneCountInString(result.Summary)), "summary-chars")
					if got := growth(size.fullAt); got > limit {
						b.Errorf("the 200th compaction gave the client %.2f times what the %dth did", got, size.fullAt)
					}
				}
			})
		}
	}
}
