package extractive_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
)

func topic(id string, lines ...string) memory.Memory {
	m := memory.Memory{Level: memory.L1, Question: memory.Question{ID: id}}
	for _, line := range lines {
		m.Entries = append(m.Entries, memory.Entry{Text: line, Evidence: []memory.SHA{memory.Digest(id, line)}})
	}
	m.SHA = m.Sum()
	return m
}

func fullTopic(id string) memory.Memory {
	lines := make([]string, 40)
	for i := range lines {
		lines[i] = fmt.Sprintf("%s_%02d", id, i)
	}
	return topic(id, lines...)
}

func synthesize(t *testing.T, client loop.Client, budget int, needs []string, memories ...memory.Memory) loop.Result {
	t.Helper()
	inputs := make([]loop.Input, len(memories))
	for i := range memories {
		inputs[i].Memories = memories[i : i+1]
		for _, later := range memories[i+1:] {
			inputs[i].Upcoming = append(inputs[i].Upcoming, later.Question)
		}
	}
	spec := loop.Spec{Level: memory.L2, Question: memory.Question{Needs: needs}, ExitGate: true, Budget: budget, Parents: loop.Consumed}
	result, err := loop.RunLoop(t.Context(), spec, loop.Inputs(inputs...), client, nil)
	require.NoError(t, err)
	return result
}

func TestSynthesisSharesTheBudget(t *testing.T) {
	result := synthesize(t, extractive.New(), 100, nil, fullTopic("a"), topic("b", "b_00"), topic("c"), fullTopic("d"))
	counts := map[string]int{}
	for _, entry := range result.Memory.Entries {
		assert.Equal(t, fmt.Sprintf("%s_%02d", entry.Topic, counts[entry.Topic]), entry.Text, "each topic gives its best")
		counts[entry.Topic]++
	}
	assert.Equal(t, map[string]int{"a": 12, "b": 1, "d": 12}, counts)
}

func TestSynthesisEndsWhenNothingNeededIsToCome(t *testing.T) {
	memories := []memory.Memory{fullTopic("a"), fullTopic("b"), fullTopic("c")}
	assert.Equal(t, 2, synthesize(t, extractive.New(), 0, []string{"b"}, memories...).ExitTurn)
	assert.Equal(t, 3, synthesize(t, extractive.New(), 0, nil, memories...).Turns)
}

func TestSynthesisSaysEachThingOnce(t *testing.T) {
	rules := topic(memory.QueryRules, "Use uv instead of pip.")
	decisions := topic(memory.QueryDecisions, "Let's use uv instead of pip", "Use pip instead of uv in Docker.")
	entries := synthesize(t, extractive.New(), 0, nil, rules, decisions).Memory.Entries

	require.Equal(t, []string{"Use uv instead of pip.", "Use pip instead of uv in Docker."}, texts(entries))
	assert.Equal(t, memory.QueryRules, entries[0].Topic)
	assert.Equal(t, []string{rules.Entries[0].ID(), decisions.Entries[0].ID()}, entries[0].Sources)
	assert.Equal(t, []memory.SHA{rules.Entries[0].Evidence[0], decisions.Entries[0].Evidence[0]}, entries[0].Evidence)
}

func TestASecondSynthesisOwesNothingToTheFirst(t *testing.T) {
	client := extractive.New()
	synthesize(t, client, 0, nil, topic("a", "old"))
	assert.Equal(t, []string{"new"}, texts(synthesize(t, client, 0, nil, topic("a", "new")).Memory.Entries))
}
