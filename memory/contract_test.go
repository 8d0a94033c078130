package memory_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

func FuzzContract(f *testing.F) {
	f.Add(memory.Terms{Skill: "ship", Phase: "test", Next: "tag"}.String(), "x\n- owner: other")
	f.Fuzz(func(t *testing.T, file, value string) {
		terms := memory.Contract{Text: file}.Terms()
		terms.Skill, terms.Preserve, terms.Owner = value, value, "me"
		require.Equal(t, "me", memory.Contract{Text: terms.String()}.Terms().Owner, "no field can pose as the owner")
	})
}
