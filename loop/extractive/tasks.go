package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

const (
	// The chance that an item is wanted: little on an agent's own list, which it seldom keeps up, and more where it is written out.
	todoChance, writtenChance = 0.15, 0.7
	longestList               = 20
)

// tasks follows the open work that needs no judging: unticked items, and tests that fail until they pass.
type tasks struct {
	Tests calls             `json:",omitempty"`
	Lists threads[todoList] `json:",omitempty"`
}

// todoList is the state of a session's to-do list.
type todoList struct {
	// Row is the call that set it, and Worked says whether the agent has edited since.
	Row    memory.SHA `json:",omitempty"`
	Worked bool       `json:",omitempty"`
}

func (t *tasks) read(row *memory.Row, open *ledger.Ledger) {
	if row.Role == memory.RoleDocument || row.Role == memory.RoleUser || row.Closing && !row.Subagent {
		putToDos(prose.Read(row).Passages, open.Unaided(writtenChance), row, open)
	}
	switch {
	case row.Subagent:
	case row.Role == memory.RoleCall && row.Action == memory.ActionTodo:
		t.forget(row, open)
		t.Lists.of(row).Row = cloneSHA(row.SHA)
		items := prose.Passages("- " + strings.ReplaceAll(strings.TrimSpace(row.Text), "\n", "\n- "))
		putToDos(items[:min(len(items), longestList)], todoChance, row, open)
	case row.Role == memory.RoleCall && row.Action == memory.ActionEdit:
		t.Lists.of(row).Worked = true
	case row.Closing && t.Lists.of(row).Worked && prose.Mentions(prose.Read(row).Passages, prose.Done):
		t.forget(row, open) // agents often finish their list without ticking it
	case isShellCall(row) && strings.Contains(row.Text, "test"):
		if at := (place{Root: row.Dir}); slices.ContainsFunc(at.work(row.Text), shell.Command.RunsAllTests) {
			t.Tests.open(row, at)
		}
	case row.Role == memory.RoleResult:
		call, ok := t.Tests.close(row)
		if ok && !slices.ContainsFunc(call.work(), func(c shell.Command) bool { return c.Failed(row) }) {
			open.Strike(func(s *ledger.Statement) bool { return s.Meaning().TestsFail && !row.Time.Before(s.Time) })
		}
	}
}

func putToDos(items []prose.Passage, worth float32, row *memory.Row, open *ledger.Ledger) {
	for _, p := range items {
		if p.IsToDo() && !p.Pasted && prose.IsWhole(p.Sentence) && !p.Dangles() && !p.IsChore() {
			item := ledger.NewStatement(p.Text, row)
			if item.Class, item.Weight = prose.OpenWork, worth; p.NamesOneCase() || row.Closing && p.Paragraph.Unticked { // an agent's boxes are mostly a pull request's checklist
				item.Weight = min(worth, todoChance)
			}
			open.Put(item)
		}
	}
}

// forget drops the items of the session's list.
func (t *tasks) forget(row *memory.Row, open *ledger.Ledger) {
	list := t.Lists.of(row)
	if list.Row != "" {
		open.Strike(func(s *ledger.Statement) bool { return s.Row == list.Row })
	}
	*list = todoList{}
}
