package ledger

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

func TestARequestBindsIfTheAgentWritesItDownInThatTurn(t *testing.T) {
	request := memory.Row{Role: memory.RoleUser, Text: "Use tabs in every shell script."}
	next := memory.Row{Role: memory.RoleUser, Text: "Thanks."}
	edit := func(path string) memory.Row {
		return memory.Row{Role: memory.RoleCall, Action: memory.ActionEdit, Paths: []string{path}}
	}
	for _, c := range []struct {
		name  string
		rows  []memory.Row
		binds bool
	}{
		{"in its instructions", []memory.Row{request, edit("web/AGENTS.md")}, true},
		{"in its own notes", []memory.Row{request, edit("/home/u/.claude/projects/shop/memory/style.md")}, true},
		{"code that is about memory", []memory.Row{request, edit("src/memory/pool.go")}, false},
		{"another document", []memory.Row{request, edit("README.md")}, false},
		{"in the turn after", []memory.Row{request, next, edit("AGENTS.md")}, false},
		{"in the turn before", []memory.Row{next, edit("AGENTS.md"), request}, false},
	} {
		l := Ledger{Class: prose.Rule}
		for _, row := range c.rows {
			l.Read(&row, prose.Read(&row))
		}
		require.Len(t, l.Statements, 1, c.name)
		assert.Equal(t, c.binds, l.Statements[0].Binds(), c.name)
	}
}
