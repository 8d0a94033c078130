package answer

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// keywords is a question whose words count equally, and quotes texts whole.
type keywords []string

func (k keywords) Quote(text string, _ int) string { return text }
func (k keywords) Closeness(string) float64        { return 0 }
func (k keywords) Score(text string) float64       { return k.Coverage(text) }

func (k keywords) Coverage(text string) (share float64) {
	for _, word := range k {
		if strings.Contains(text, word) {
			share += 1 / float64(len(k))
		}
	}
	return share
}

// run asks "why" of chunks of the assistant's messages, each a day later than the last.
func run(t *testing.T, chunks ...[]string) (texts []string, turns int) {
	matcher := keywords{"cache", "Redis", "dropped"}
	client := &Client{Question: "Why was the Redis cache dropped?", Matcher: matcher, Hits: map[memory.SHA]Hit{}}
	var inputs []loop.Input
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for _, chunk := range chunks {
		var input loop.Input
		for _, text := range chunk {
			day = day.AddDate(0, 0, 1)
			row := memory.Row{Role: memory.RoleAssistant, Text: text, Time: day, Origin: day.String(), Session: day.String()}
			row.SHA = row.Sum()
			input.Rows, client.Hits[row.SHA] = append(input.Rows, row), Hit{Score: matcher.Score(text)}
		}
		inputs = append(inputs, input)
	}
	result, err := loop.RunLoop(t.Context(), loop.Spec{Level: memory.L1, ExitGate: true}, loop.Inputs(inputs...), client, nil)
	require.NoError(t, err)
	for _, entry := range result.Memory.Entries {
		texts = append(texts, entry.Text)
	}
	return texts, result.Turns
}

func TestTheExitGate(t *testing.T) {
	weak, partial, full := []string{"A cache."}, []string{"A Redis cache."}, []string{"We dropped the Redis cache."}
	for name, c := range map[string]struct {
		chunks [][]string
		want   []string
		turns  int
	}{
		"fires on a full match":              {[][]string{weak, full, partial}, full, 2},
		"fires when reading on adds nothing": {[][]string{partial, weak, full}, partial, 2},
		"stays shut with no evidence":        {[][]string{weak, weak, weak}, nil, 3},
	} {
		texts, turns := run(t, c.chunks...)
		assert.Equal(t, c.want, texts, name)
		assert.Equal(t, c.turns, turns, name)
	}
}

func TestAReasonLeadsAndThenTheLatest(t *testing.T) {
	texts, _ := run(t, []string{
		"We dropped the Redis cache because it served stale prices.",
		"- The Redis cache is dropped. Let me run the tests.",
		"The Redis cache was dropped in March.",
		"The Redis cache was dropped in March.",
		"Let me see whether the Redis cache can be dropped.",
	})
	assert.Equal(t, []string{
		"We dropped the Redis cache because it served stale prices.",
		"The Redis cache was dropped in March.",
		"The Redis cache is dropped.",
	}, texts)
}
