package host

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

func load(t *testing.T, name string) transcript.Conversation {
	t.Helper()
	c, err := Formats().Load(t.Context(), filepath.Join("testdata", name))
	require.NoError(t, err)
	return c
}

// outline gives a line for each message: its role, the types of its blocks, and its tokens.
func outline(t *testing.T, c transcript.Conversation) []string {
	var lines []string
	for _, message := range c.Messages {
		var m struct {
			Role    string
			Content []struct{ Type string }
		}
		require.NoError(t, json.Unmarshal(message.JSON, &m))
		lines = append(lines, fmt.Sprint(m.Role, " ", m.Content, " ", message.Tokens))
	}
	return lines
}

// requireSameRows checks that the messages hold each row of the main thread once.
func requireSameRows(t testing.TB, file transcript.File, c transcript.Conversation) {
	t.Helper()
	var rows []memory.Row
	for _, message := range c.Messages {
		require.True(t, json.Valid(message.JSON), "%s", message.JSON)
		rows = append(rows, message.Rows...)
	}
	want := shas(slices.DeleteFunc(slices.Clone(file.Rows), func(row memory.Row) bool { return row.Subagent }))
	require.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(shas(rows))))
}

func TestLoadGivesTheRowsOfRead(t *testing.T) {
	for name, format := range samples {
		if format != transcript.FormatDocument {
			requireSameRows(t, read(t, sample(t, name)), load(t, name))
		}
	}
	_, err := Formats().Load(t.Context(), "testdata/notes.md")
	assert.ErrorIs(t, err, transcript.ErrUnknownFormat)
}

func TestLoadMakesOneMessageOfAReply(t *testing.T) {
	c := load(t, "claude.jsonl")
	assert.Equal(t, "claude-session", c.Session)
	assert.Equal(t, []string{
		"user [{text} {text} {image}] 0",
		"assistant [{thinking} {text} {tool_use} {tool_use}] 105",
		"user [{tool_result}] 0", "user [{tool_result}] 0", "user [{text}] 0",
	}, outline(t, c)[:5])
	summary := slices.IndexFunc(c.Messages, func(m transcript.Message) bool { return m.Summary })
	assert.Equal(t, 22, c.Messages[summary].Rows[0].Line)

	c = load(t, "codex.jsonl")
	assert.JSONEq(t, `"Be useful."`, string(c.System))
	assert.Equal(t, []string{"user [{text}] 0", "assistant [{text} {tool_use} {tool_use}] 700"}, outline(t, c)[:2])
	assert.NotContains(t, string(asJSON(c.Messages)), "Remove the oven")
}

func TestLoadBuildsAnthropicMessages(t *testing.T) {
	c := load(t, "gemini.json")
	require.Len(t, c.Messages, 3)
	assert.JSONEq(t, `{"role":"assistant","content":[{"type":"text","text":"Testing."},
		{"type":"tool_use","id":"a","name":"run_shell_command","input":{"command":"make test"}}]}`, string(c.Messages[1].JSON))
	assert.JSONEq(t, `{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"FAIL\nExit Code: 2","is_error":true}]}`,
		string(c.Messages[2].JSON))
	assert.Equal(t, 50, c.Messages[1].Tokens)
}

func TestFromMessagesKeepsTheCallersBytes(t *testing.T) {
	content := strings.Replace(sample(t, "openai.json"), "Done.", secret, 1)
	var list []json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(content), &list))
	c, err := Formats().FromMessages(list)
	require.NoError(t, err)
	require.Len(t, c.Messages, len(list))
	for i, message := range c.Messages {
		assert.Equal(t, list[i], message.JSON)
	}
	requireSameRows(t, read(t, content), c)
}

func TestFromMessagesNamesABadMessage(t *testing.T) {
	for bad, want := range map[string]string{
		`{"role":`: "message 2: JSON that breaks off", `7`: "message 2 has no role", says("chef", "Hi."): `message 2: unknown role "chef"`,
	} {
		_, err := Formats().FromMessages([]json.RawMessage{json.RawMessage(says("user", "Hi.")), json.RawMessage(bad)})
		assert.EqualError(t, err, want)
	}
	c, err := Formats().FromMessages(nil)
	require.NoError(t, err)
	assert.Empty(t, c.Messages)
}
