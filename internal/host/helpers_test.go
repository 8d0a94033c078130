package host

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// samples are the made-up files in testdata, one for each format and form.
var samples = map[string]string{
	"claude.jsonl": "claude", "codex.jsonl": "codex", "codex-old.jsonl": "codex", "pi.jsonl": "pi",
	"gemini.json": "gemini", "gemini.jsonl": "gemini", "opencode.json": "opencode",
	"openai.json": transcript.FormatMessages, "anthropic.json": transcript.FormatMessages, "aider.md": "aider", "notes.md": transcript.FormatDocument,
	"copilot.jsonl": "copilot", "cursor.jsonl": "cursor", "cline.json": "cline", "codex-scripts.jsonl": "codex",
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(data)
}

func write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// read reads a file of the given lines, whose name gives nothing away.
func read(t testing.TB, lines ...string) transcript.File {
	t.Helper()
	file, err := Formats().Read(t.Context(), write(t, t.TempDir(), "file", strings.Join(lines, "\n")))
	require.NoError(t, err)
	return file
}

// brief gives a line for each row: its line, its role and flags, and its text.
func brief(rows []memory.Row) []string {
	var lines []string
	for _, row := range rows {
		label := strings.TrimSuffix(string(row.Role)+"/"+string(row.Via)+string(row.Action), "/")
		for i, set := range []bool{row.Failed, row.Closing, row.Subagent} {
			if set {
				label += [...]string{" failed", " closing", " subagent"}[i]
			}
		}
		lines = append(lines, fmt.Sprintf("%d %s: %s", row.Line, label, row.Text))
	}
	return lines
}

func shas(rows []memory.Row) []memory.SHA {
	var list []memory.SHA
	for _, row := range rows {
		list = append(list, row.SHA)
	}
	return list
}

func asJSON(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}

func quote(s string) string { return string(asJSON(s)) }

// says is a message in the plainest form.
func says(role, text string) string {
	return `{"role":"` + role + `","content":` + quote(text) + `}`
}

// exchange is a call and its result in Anthropic's form, on two lines.
func exchange(tool, input, output string, failed bool) string {
	return `{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"` + tool + `","input":` + input + `}]}` + "\n" +
		fmt.Sprintf(`{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":%s,"is_error":%t}]}`, quote(output), failed)
}

// claudeSays is a Claude Code record of plain text.
func claudeSays(role, id, parent, text string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%q,"sessionId":"s","message":%s}`, role, id, parent, says(role, text))
}
