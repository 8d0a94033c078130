package extractive_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
)

var defaultQueries = []string{
	memory.QueryRules, memory.QueryCommands, memory.QueryDecisions, memory.QueryPitfalls,
	memory.QueryOpenWork, memory.QueryCodeMap, memory.QueryTimeline,
}

// A step is one or more rows of a made-up session.
type step = []memory.Row

func said(role memory.Role, text string) step { return step{{Role: role, Text: text}} }
func user(text string) step                   { return said(memory.RoleUser, text) }
func aside(text string) step                  { return said(memory.RoleAssistant, text) }
func agent(text string) step                  { return step{{Role: memory.RoleAssistant, Text: text, Closing: true}} }
func via(via memory.Via, text string) step {
	return step{{Role: memory.RoleUser, Via: via, Text: text}}
}
func todo(text string) step {
	return step{{Role: memory.RoleCall, Action: memory.ActionTodo, Text: text}}
}
func edit(paths ...string) step {
	return step{{Role: memory.RoleCall, Action: memory.ActionEdit, Paths: paths}}
}

func ran(line, output string) step {
	return step{
		{Role: memory.RoleCall, Action: memory.ActionRun, CallID: line, Text: line},
		{Role: memory.RoleResult, Action: memory.ActionRun, CallID: line, Text: output},
	}
}

func broke(line, output string) step {
	rows := ran(line, output)
	rows[1].Failed = true
	return rows
}

// on returns the rows of a session held on the given day, a second apart.
func on(day int, steps ...step) []memory.Row {
	var rows []memory.Row
	for _, s := range steps {
		for _, row := range s {
			row.Session, row.Dir = fmt.Sprint("session-", day), cmp.Or(row.Dir, "/src/shop")
			row.Time = time.Date(2025, 1, day, 9, 0, len(rows), 0, time.UTC)
			row.Origin = fmt.Sprint(row.Session, "/", len(rows))
			row.SHA = row.Sum()
			rows = append(rows, row)
		}
	}
	return rows
}

// history holds sessions in the order in which they are read, one chunk each.
type history [][]memory.Row

func (h history) run(t testing.TB, client loop.Client, spec loop.Spec) loop.Result {
	t.Helper()
	inputs := make([]loop.Input, len(h))
	for i, rows := range h {
		inputs[i].Rows = rows
	}
	result, err := loop.RunLoop(t.Context(), spec, loop.Inputs(inputs...), client, nil)
	require.NoError(t, err)
	return result
}

func specFor(query string) loop.Spec {
	return loop.Spec{Level: memory.L1, Question: memory.Question{ID: query, Text: query}, Budget: 4000}
}

func (h history) entries(t testing.TB, query string) []memory.Entry {
	t.Helper()
	return h.run(t, extractive.New(), specFor(query)).Memory.Entries
}

func texts(entries []memory.Entry) []string {
	var out []string
	for _, entry := range entries {
		out = append(out, entry.Text)
	}
	return out
}

// A scenario is a history and the whole memory that it must give, in any order.
type scenario struct {
	name    string
	history history
	want    []string
}

func check(t *testing.T, query string, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(strings.ReplaceAll(s.name, " ", "_"), func(t *testing.T) {
			assert.ElementsMatch(t, s.want, texts(s.history.entries(t, query)))
		})
	}
}

// one is a history of one session.
func one(steps ...step) history { return history{on(1, steps...)} }
