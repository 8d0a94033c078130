package tests

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// liveServer returns the real server that the environment names, or skips the
// test. scripts/live-test.sh starts one.
func liveServer(t *testing.T) chat.ServerConfig {
	t.Helper()
	config := chat.ServerConfig{BaseURL: os.Getenv("MEM_LIVE_URL"), Name: cmp.Or(os.Getenv("MEM_LIVE_MODEL"), "live")}
	if config.BaseURL == "" {
		t.Skip("skipping: MEM_LIVE_URL names no model server; scripts/live-test.sh starts one")
	}
	return config
}

func liveSession() *session {
	return newSession("live", "2026-03-01").
		says("Always use pnpm to install packages, never npm.").
		replies("Understood. I installed the packages with pnpm.").
		says("Add a cache for the price lookups.").
		calls("Bash", object{"command": "pnpm test"}, "Error: connect ECONNREFUSED, is Redis running?", true).
		replies("The tests fail unless Redis is running. I chose SQLite for the cache instead of Redis, because it needs no server.").
		says("Never commit to main directly. Open a pull request.").
		runs("pnpm test", "12 passed").
		replies("I opened a pull request. Expiry of old prices is still to do.").
		says("Thanks, that is all for today.").
		replies("You're welcome.")
}

func TestLiveUpdateAndCompaction(t *testing.T) {
	server, u := liveServer(t), newUser(t)
	u.configure("[model]\nbase_url = %q\nname = %q\nparallel = 1\n[compact]\nsummary_chars = 1500", server.BaseURL, server.Name)
	t.Logf("doctor:\n%s", u.ok("doctor"))
	path := u.save(liveSession())

	out := u.run("update", path)
	t.Logf("update:\n%s%s", out.stderr, out.stdout)
	require.Zero(t, out.code)
	for _, query := range []string{memory.QueryRules, memory.QueryDecisions, memory.QueryPitfalls, memory.QueryOpenWork} {
		t.Logf("%s: %q", query, u.entryTexts(query))
	}
	synthesis := decoded[struct {
		Memory struct {
			Level   int
			Parents []string
		}
		Turns        int
		ExitGateTurn *int `json:"exit_gate_turn"`
		Unread       []string
	}](u, "synthesize")
	assert.Equal(t, 2, synthesis.Memory.Level)
	assert.Len(t, synthesis.Memory.Parents, synthesis.Turns)
	if turn := synthesis.ExitGateTurn; turn != nil {
		t.Logf("the exit gate fired at turn %d, and left %q unread", *turn, synthesis.Unread)
	} else {
		t.Logf("the exit gate did not fire in %d turns", synthesis.Turns)
	}

	compaction := decoded[struct {
		Compacted bool
		Summary   string
	}](u, "compact", "--keep-first", "0", "--keep-recent", "1", path)
	t.Logf("summary:\n%s", compaction.Summary)
	assert.True(t, compaction.Compacted)
	assert.NotEmpty(t, compaction.Summary)

	u.ok("verify")
	t.Logf("status:\n%s", u.ok("status"))
}

// liveFiller returns prose of about the given number of tokens.
func liveFiller(tokens int) string {
	var b strings.Builder
	for i := 0; b.Len() < 4*tokens; i++ {
		fmt.Fprintf(&b, "The report for week %d lists the orders that were late and the reasons that were given. ", i)
	}
	return b.String()
}

func TestLiveOverflow(t *testing.T) {
	server, err := chat.NewServer(liveServer(t))
	require.NoError(t, err)
	window := server.Window(t.Context())
	require.Positive(t, window, "the server's window was not learnt")
	long := liveFiller(window * 5 / 4)

	_, err = server.Complete(t.Context(), chat.Request{Messages: []chat.Message{{Role: "user", Content: long}}, MaxTokens: 8})
	t.Logf("%s, window %d: %v", server.Kind(t.Context()), window, err)
	require.ErrorIs(t, err, chat.ErrContextFull)

	// With the window hidden from it, the client has to find a size that fits.
	row := memory.Row{Role: memory.RoleUser, Text: long}
	row.SHA = row.Sum()
	reply, err := chat.NewClient(struct{ chat.Model }{server}, chat.Options{}).Step(t.Context(), loop.Request{
		Question: memory.Question{ID: "tools", Text: "Which tools does the user want used?"},
		Input:    loop.Input{Rows: []memory.Row{row}},
	})
	t.Logf("split after an overflow: %+v", reply.Usage)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, reply.Usage.Calls, 3)
}
