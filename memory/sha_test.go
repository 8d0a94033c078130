package memory_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/memory"
)

func sample() (memory.Row, memory.Memory) {
	row := memory.Row{Role: memory.RoleUser, Text: "Use pnpm.", Origin: "a1:0"}
	cited := []memory.SHA{row.Sum()}
	return row, memory.Memory{
		Level:    memory.L1,
		Question: memory.Question{ID: "1-rules", Text: "What rules?"},
		Parents:  cited,
		Entries:  []memory.Entry{{Text: "Use pnpm.", Date: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC), Evidence: cited}},
	}
}

// The vectors were computed from the recipe in DESIGN.md, by other code. Every
// store depends on them.
func TestGoldenHashes(t *testing.T) {
	row, m := sample()
	assert.EqualValues(t, "7e17656a18ee7dd5de85856554872eb54ec52144769ab57c0a4457c805a58ea6", row.Sum())
	assert.EqualValues(t, "430ac0b6ea4fd2b21b356f9fa69e6835272272e65881a9dace5f432a3b239337", m.Sum())
	assert.Equal(t, "752a2b0e", m.Entries[0].ID())
}

func TestRowSumIgnoresWhereItWasRead(t *testing.T) {
	row, _ := sample()
	copied := row
	copied.Source, copied.Line, copied.Session = "fork.jsonl", 9, "fork"
	assert.Equal(t, row.Sum(), copied.Sum())

	again := row
	again.Origin = "a2:0"
	assert.NotEqual(t, row.Sum(), again.Sum())
}

func TestMemorySumCoversEveryField(t *testing.T) {
	changes := map[string]func(*memory.Memory){
		"level":    func(m *memory.Memory) { m.Level = memory.L2 },
		"query id": func(m *memory.Memory) { m.Question.ID = "" },
		"question": func(m *memory.Memory) { m.Question.Text = "Other?" },
		"prev":     func(m *memory.Memory) { m.Prev = "x" },
		"parents":  func(m *memory.Memory) { m.Parents = nil },
		"text":     func(m *memory.Memory) { m.Entries[0].Text = "Use npm." },
		"date":     func(m *memory.Memory) { m.Entries[0].Date = time.Time{} },
		"evidence": func(m *memory.Memory) { m.Entries[0].Evidence = nil },
		"sessions": func(m *memory.Memory) { m.Entries[0].Sessions = 2 },
		"replaces": func(m *memory.Memory) { m.Entries[0].Replaces = []memory.Former{{Text: "Use yarn."}} },
		"topic":    func(m *memory.Memory) { m.Entries[0].Topic = "x" },
		"sources":  func(m *memory.Memory) { m.Entries[0].Sources = []string{"x"} },
	}
	for field, change := range changes {
		_, m := sample()
		before := m.Sum()
		change(&m)
		assert.NotEqual(t, before, m.Sum(), field)
	}
}

func TestDigestKeepsFieldsApart(t *testing.T) {
	assert.NotEqual(t, memory.Digest("ab", "c"), memory.Digest("a", "bc"))
}
