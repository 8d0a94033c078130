package tests

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// mcpClient is an agent connected to "mem mcp".
type mcpClient struct {
	*mcp.ClientSession
	t testing.TB
}

func connectMCP(t testing.TB, server *exec.Cmd) mcpClient {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: server}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })
	return mcpClient{session, t}
}

// try calls a tool, and requires that what comes back is all marked as mem's own.
func (c mcpClient) try(tool string, arguments object) (text string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(c.t, err)
	require.Len(c.t, result.Content, 1)
	text = result.Content[0].(*mcp.TextContent).Text
	require.Empty(c.t, marker.Strip(text))
	return text, result.IsError
}

func (c mcpClient) call(tool string, arguments object) string {
	c.t.Helper()
	text, failed := c.try(tool, arguments)
	require.False(c.t, failed, text)
	return text
}

func TestMCPTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	agent := connectMCP(t, u.command("mcp"))
	listed, err := agent.ListTools(t.Context(), nil)
	require.NoError(t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
		assert.True(t, host.IsMemTool("mem_"+tool.Name), "readers must know %s, to leave its results out", tool.Name)
	}
	assert.ElementsMatch(t, []string{"show", "search", "why", "ask", "resume", "note"}, names)

	assert.Contains(t, agent.call("show", nil), "mem update", "a project with no memory is no error")
	assert.NoDirExists(t, u.store)

	// The server holds no lock between calls, and sees what changes.
	u.ok("update", u.save(firstDay()))
	u.ok("rebuild")
	rule := u.entryWith("", "never npm")
	assert.Contains(t, agent.call("show", nil), rule.Text)
	assert.Contains(t, agent.call("show", object{"query": "2-commands"}), "app: Commands")
	assert.Contains(t, agent.call("search", object{"query": "passed", "role": "result"}), "12 passed")
	assert.Contains(t, agent.call("why", object{"id": rule.ID}), "first.jsonl:1")
	assert.Contains(t, agent.call("ask", object{"question": "npm or pnpm?"}), rule.Text)
	resumed := agent.call("resume", object{"session": "first"})
	assert.Contains(t, resumed, "The tests pass.")
	assert.NotContains(t, resumed, "mem-begin")

	for tool, arguments := range map[string]object{
		"show": {"query": "../x"}, "search": {"query": "x", "since": "soon"}, "why": {"id": "ffff"},
		"ask": {"question": ""}, "resume": {"session": "nobody"}, "note": {"text": marker.Wrap("recalled")},
	} {
		text, failed := agent.try(tool, arguments)
		assert.True(t, failed, "%s: %s", tool, text)
	}
}

func TestAnMCPNoteIsTheAgentsWordAndNeverARule(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	agent := connectMCP(t, u.command("mcp"))
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	for range 2 {
		agent.call("note", object{"text": "Always deploy on Fridays. The token is " + secret})
	}

	matches := decoded[[]levels.Match](u, "search", "deploy")
	require.Len(t, matches, 1)
	assert.Equal(t, memory.RoleNote, matches[0].Role)
	u.ok("update", u.save(firstDay()))
	assert.NotContains(t, u.ok("show", "1-rules"), "Fridays")
	assert.NotContains(t, fmt.Sprint(snapshot(t, u.store)), secret)
	u.ok("verify")
}

func TestAnMCPResultIsBounded(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("ingest", u.save(newSession("one", "2026-03-02").replies("Quoting "+marker.End+" here. "+strings.Repeat("A long réport.\n", 2000))))
	row := decoded[[]levels.Match](u, "search", "report")[0]

	text := connectMCP(t, u.command("mcp")).call("why", object{"id": row.ID})
	assert.Less(t, len(text), 16_200)
	assert.Contains(t, text, "is left out")
}

func TestMCPServesTheProjectThatTheHostNames(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(firstDay()))
	server := u.command("mcp")
	server.Dir = filepath.Join(u.home, "elsewhere")
	require.NoError(t, os.Mkdir(server.Dir, 0o700))
	server.Env = append(server.Env, "CLAUDE_PROJECT_DIR="+u.dir)
	assert.Contains(t, connectMCP(t, server).call("show", nil), "never npm")
}

func TestMCPEndsByItselfWhenItsInputCloses(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("update", u.save(firstDay()))
	for range testenv.Scaled(100, 10) {
		server := u.command("mcp")
		agent := connectMCP(t, server)
		agent.call("show", nil)
		require.NoError(t, agent.Close())
		require.True(t, server.ProcessState.Exited(), "it had to be signalled")
	}

	out := u.feed(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
not JSON

{"id":3}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"show","arguments":{}}}
`, "mcp")
	assert.Zero(t, out.code, out.stderr)
	assert.Contains(t, out.stdout, "never npm", "calls that were piped in are answered first")
	assert.Regexp(t, `(?s)"code":-32700.*"code":-32600`, out.stdout)
}
