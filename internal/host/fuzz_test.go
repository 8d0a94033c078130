package host

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// requireFitToStore checks what Read promises of every row.
func requireFitToStore(t testing.TB, rows []memory.Row) {
	t.Helper()
	for _, row := range rows {
		all := strings.Join(append([]string{row.Text, row.Origin, row.Session, row.Branch, row.Dir, row.Tool, row.CallID}, row.Paths...), " ")
		if !utf8.ValidString(all) || text.Printable(all) != all || row.Text == "" || row.Line < 1 || row.SHA != row.Sum() ||
			row.Subagent && (row.Closing || row.Role == memory.RoleUser) {
			t.Fatalf("not fit to store: %#v", row)
		}
	}
}

// FuzzRead starts from a sample of each format, and so reaches every reader.
func FuzzRead(f *testing.F) {
	for name := range samples {
		content := sample(f, name)
		f.Add(content)
		// Pairs of lines are small enough for mutations to hit what matters.
		lines := strings.SplitAfter(content, "\n")
		for i := 1; i < len(lines) && strings.HasSuffix(name, ".jsonl"); i += 2 {
			f.Add(lines[0] + lines[i-1] + lines[i])
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		path := write(t, dir, "file", content)
		file, err := Formats().Read(t.Context(), path)
		if err != nil {
			return
		}
		requireFitToStore(t, file.Rows)
		if headers, err := Formats().Heads(path); err == nil && headers[0].Format == "" {
			require.Empty(t, file.Rows)
		}
		if c, err := Formats().Load(t.Context(), path); err == nil {
			requireSameRows(t, file, c)
		}
	})
}

func FuzzFromMessages(f *testing.F) {
	call, result, _ := strings.Cut(exchange("Bash", `{"command":["a b"]}`, "Exit code: 1\nOutput:\nx", true), "\n")
	f.Add(call, result)
	f.Add(says("system", "a"), "{\"role\":\"user\",\"content\":\"a\tb\\q\"}")
	f.Fuzz(func(t *testing.T, first, second string) {
		c, err := Formats().FromMessages([]json.RawMessage{json.RawMessage(first), json.RawMessage(second)})
		if err != nil {
			return
		}
		require.Len(t, c.Messages, 2)
		for _, message := range c.Messages {
			require.True(t, json.Valid(message.JSON))
			requireFitToStore(t, message.Rows)
		}
	})
}
