package tests

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// facts are what each of five queries finds, in order of id.
var facts = []struct{ query, text string }{
	{"B-upper", "Billing runs on the ledger service."},
	{"a10", "Invoices are numbered per customer."},
	{"a9", "Refunds wait for manual approval."},
	{"cache", "Prices are cached for one hour."},
	{"deploy", "Releases go out on weekday mornings."},
}

// aside is said in the same transcript, and enters no memory.
const aside = "The office plant needs water."

func gated(edit string, next string) string {
	if edit == "" {
		return "<check>no</check><next>" + next + "</next>"
	}
	return "<check>yes</check><update>\n" + edit + "\n</update><next>" + next + "</next>"
}

// endAtTurnTwo takes the first item of each input, and ends at the second turn.
func endAtTurnTwo(r chatRequest) string {
	if r.number == 2 {
		return gated("add [1]", "end")
	}
	return gated("add [1]", "continue")
}

// fiveQueries sets up the queries in the given order, with each row a chunk of its own.
func fiveQueries(t *testing.T, order ...int) (*user, *modelServer) {
	server := newModelServer(t, func(r chatRequest) string {
		for _, fact := range facts {
			if strings.Contains(r.text, "What about "+fact.query+"?") && strings.Contains(r.input(), fact.text) {
				return gated("add [1]: "+fact.text, "continue")
			}
		}
		return gated("", "continue")
	})
	settings := fmt.Sprintf("chunk_chars = 40\n[model]\nbase_url = %q\nname = \"scripted\"\n", server.url)
	for _, i := range order {
		settings += fmt.Sprintf("[[query]]\nid = %q\nquestion = \"What about %[1]s?\"\n", facts[i].query)
	}
	u := newUser(t)
	u.configure("%s", settings)
	s := newSession("one", "2026-03-02")
	for _, fact := range facts {
		s.says(fact.text)
	}
	u.ok("ingest", u.save(s.says(aside)))
	return u, server
}

func extractedFive(t *testing.T, order ...int) (*user, *modelServer) {
	u, server := fiveQueries(t, order...)
	u.ok("extract")
	server.script(endAtTurnTwo)
	return u, server
}

// logLine is what jq sees of a line.
type logLine struct {
	Type    string
	SHA     memory.SHA
	Level   int
	Parents []memory.SHA
	keys    map[string]json.RawMessage
}

func readLog(t *testing.T, path string) []logLine {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var lines []logLine
	for text := range strings.Lines(string(data)) {
		var line logLine
		require.NoError(t, json.Unmarshal([]byte(text), &line))
		require.NoError(t, json.Unmarshal([]byte(text), &line.keys))
		lines = append(lines, line)
	}
	return lines
}

// queryIndex returns the one column of a query on the project's index.
func (u *user) queryIndex(query string, args ...any) []string {
	u.t.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(u.store, "index", "app.db"))
	require.NoError(u.t, err)
	defer db.Close()
	rows, err := db.Query(query, args...)
	require.NoError(u.t, err)
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		require.NoError(u.t, rows.Scan(&value))
		values = append(values, value)
	}
	require.NoError(u.t, rows.Err())
	return values
}

func TestThereIsOneRunLoop(t *testing.T) {
	t.Parallel()
	var definitions []string
	// calls has, for each function of the levels package, the names that it calls.
	calls := map[string][]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(testenv.Root()), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(testenv.Root(), path), nil, 0)
		require.NoError(t, err)
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			if strings.EqualFold(fn.Name.Name, "RunLoop") {
				definitions = append(definitions, path)
			}
			if filepath.Dir(path) == "levels" {
				calls[fn.Name.Name] = append(calls[fn.Name.Name], calledBy(fn)...)
			}
		}
		return nil
	}))

	assert.Equal(t, []string{"loop/loop.go"}, definitions)
	assert.Contains(t, calls["Synthesize"], "logRun")
	assert.Contains(t, calls["logRun"], "RunLoop")
}

func calledBy(fn *ast.FuncDecl) (names []string) {
	for node := range ast.Preorder(fn) {
		if call, ok := node.(*ast.CallExpr); ok {
			switch callee := call.Fun.(type) {
			case *ast.Ident:
				names = append(names, callee.Name)
			case *ast.SelectorExpr:
				names = append(names, callee.Sel.Name)
			}
		}
	}
	return names
}

func TestExitGateStopsSynthesis(t *testing.T) {
	t.Parallel()
	u, server := extractedFive(t, 0, 1, 2, 3, 4)

	out := decoded[levels.Synthesized](u, "synthesize")
	assert.Len(t, server.seen(), 2)
	assert.Equal(t, 2, out.Turns)
	assert.Equal(t, new(2), out.ExitGateTurn)
	assert.Equal(t, []string{"a9", "cache", "deploy"}, out.Unread)
	assert.Contains(t, u.ok("synthesize"), "Left unread: a9, cache, deploy.")
	u.ok("verify")
}

func TestSynthesisReportsWhatItDrops(t *testing.T) {
	t.Parallel()
	u, server := extractedFive(t, 0, 1, 2, 3, 4)
	server.script(func(chatRequest) string { return gated("add [7]: Billing listens on port 9999.", "end") })

	out := u.run("synthesize", "--json")
	assert.Contains(t, out.stdout, `"dropped": 1`)
	assert.Contains(t, out.stderr, "synthesis: dropped 1 entry")
}

func TestExitGateIsIgnoredAtLevelOne(t *testing.T) {
	t.Parallel()
	u, server := fiveQueries(t, 0)
	server.script(func(r chatRequest) string {
		if r.number == 2 {
			return gated("", "end")
		}
		return gated("", "continue")
	})

	runs := decoded[[]levels.Extraction](u, "extract")
	assert.Equal(t, len(facts)+1, runs[0].Turns)
	assert.Len(t, server.seen(), len(facts)+1)
}

func TestSynthesisParentsAreTheMemoriesConsumed(t *testing.T) {
	t.Parallel()
	u, _ := extractedFive(t, 0, 1, 2, 3, 4)
	out := decoded[levels.Synthesized](u, "synthesize")

	var consumed []memory.SHA
	for _, line := range readLog(t, out.Log) {
		if line.Type != "node" {
			continue
		}
		consumed = append(consumed, decoded[levels.View](u, "show", facts[len(consumed)].query).SHA)
		assert.Equal(t, consumed, line.Parents)
		indexed := u.queryIndex("SELECT parent FROM edges JOIN nodes ON sha = parent WHERE child = ? AND level = 1", line.SHA)
		assert.Equal(t, fmt.Sprint(slices.Sorted(slices.Values(consumed))), fmt.Sprint(slices.Sorted(slices.Values(indexed))))
		assert.Len(t, u.queryIndex("SELECT parent FROM edges WHERE child = ?", line.SHA), len(consumed))
	}
	assert.Len(t, consumed, 2)
}

func TestSynthesisHasNoQueryID(t *testing.T) {
	t.Parallel()
	u, _ := extractedFive(t, 0, 1, 2, 3, 4)
	out := decoded[levels.Synthesized](u, "synthesize")

	for _, line := range readLog(t, out.Log) {
		assert.NotContains(t, line.keys, "query_id", line.Type)
	}
	assert.Equal(t, []string{"null"}, u.queryIndex("SELECT DISTINCT typeof(query_id) FROM nodes WHERE level = 2"))
	assert.Equal(t, []string{"text"}, u.queryIndex("SELECT DISTINCT typeof(query_id) FROM nodes WHERE level = 1"))
}

func TestSynthesisReadsInOrderOfID(t *testing.T) {
	t.Parallel()
	var shas []memory.SHA
	for _, order := range [][]int{{4, 3, 2, 1, 0}, {2, 0, 4, 1, 3}} {
		u, server := extractedFive(t, order...)
		server.script(changesNothing)

		out := decoded[levels.Synthesized](u, "synthesize")
		assert.Equal(t, []string{"B-upper", "a10", "a9", "cache", "deploy"}, out.Read)
		assert.Nil(t, out.ExitGateTurn)
		require.Len(t, server.seen(), len(facts))
		for i, request := range server.seen() {
			assert.Contains(t, request.text, facts[i].text)
		}
		shas = append(shas, out.Memory.SHA)
	}
	assert.Equal(t, shas[0], shas[1])
}

func TestSynthesisRefusesAQueryWithNoRun(t *testing.T) {
	t.Parallel()
	u, server := fiveQueries(t, 0, 1, 2, 3, 4)
	u.ok("extract", "--query", "B-upper", "--query", "a10", "--query", "a9", "--query", "deploy")
	server.script(endAtTurnTwo)
	before := snapshot(t, filepath.Join(u.store, "log"))

	assert.Contains(t, u.fails(1, "synthesize"), "no completed L1 run for cache;")
	assert.Equal(t, before, snapshot(t, filepath.Join(u.store, "log")))
	assert.Empty(t, server.seen())
	assert.Empty(t, u.queryIndex("SELECT id FROM runs WHERE level = 2"))
}

func TestSynthesisSeesNoRow(t *testing.T) {
	t.Parallel()
	u, server := extractedFive(t, 0, 1, 2, 3, 4)
	server.script(func(chatRequest) string { return gated("add [1]", "continue") })

	out := decoded[levels.Synthesized](u, "synthesize")
	require.Len(t, server.seen(), len(facts))
	for _, request := range server.seen() {
		assert.NotContains(t, request.raw, "office plant")
	}
	require.Len(t, out.Memory.Entries, len(facts))
	assert.Equal(t, memory.RoleUser, out.Memory.Entries[0].Evidence[0].Role, "the evidence is still that of the L1 entry")
}

func TestUnchangedInputAsksNothingAndWritesNothing(t *testing.T) {
	t.Parallel()
	u, server := extractedFive(t, 0, 1, 2, 3, 4)
	first := decoded[levels.Synthesized](u, "synthesize")
	server.script(endAtTurnTwo)
	before := snapshot(t, filepath.Join(u.store, "log"))

	second := decoded[levels.Synthesized](u, "update", filepath.Join(u.home, "transcripts"))
	assert.Empty(t, server.seen())
	assert.Equal(t, first.Memory.SHA, second.Memory.SHA)
	assert.Equal(t, before, snapshot(t, filepath.Join(u.store, "log")))
}

func TestFailedSynthesisIsNotPaidForTwice(t *testing.T) {
	t.Parallel()
	u, server := extractedFive(t, 0, 1, 2, 3, 4)
	server.script(func(r chatRequest) string {
		if r.number > 2 {
			return "no tags here"
		}
		return gated("add [1]", "continue")
	})
	u.fails(1, "synthesize")

	server.script(func(chatRequest) string { return gated("add [1]", "continue") })
	out := decoded[levels.Synthesized](u, "synthesize")
	assert.Len(t, server.seen(), len(facts)-2)
	assert.Len(t, out.Memory.Entries, len(facts))
	u.ok("verify")
}
