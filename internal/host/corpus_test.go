package host

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

func corpus(t testing.TB, folder string) []transcript.Found {
	files, problems := Formats().Walk([]string{testenv.Corpus(t, folder)})
	require.Empty(t, problems)
	require.NotEmpty(t, files)
	return files
}

func TestRealTranscripts(t *testing.T) {
	for _, folder := range []string{"entire-cli", "session-bridge", "pi-mono", "formats"} {
		for _, found := range corpus(t, folder) {
			name := filepath.Base(found.Path)
			file, err := Formats().Read(t.Context(), found.Path)
			require.NoError(t, err, name)
			assert.Empty(t, file.Skips, name)
			assert.NotEqual(t, transcript.FormatDocument, file.Format, name)
			requireFitToStore(t, file.Rows)
			for _, row := range file.Rows {
				if row.Role == memory.RoleUser {
					assert.False(t, text.HasAnyPrefix(row.Text, "<", "This session is being", "Full transcript available"), "%s:%d is not a person's", name, row.Line)
				}
				if row.Role == memory.RoleResult && !strings.Contains(found.Path, "synthetic") {
					assert.NotEmpty(t, row.Tool, "%s:%d has no call", name, row.Line)
				}
			}
			headers, err := Formats().Heads(found.Path)
			require.NoError(t, err, name)
			assert.Equal(t, file.Format, headers[0].Format, name)
			c, err := Formats().Load(t.Context(), found.Path)
			require.NoError(t, err, name)
			requireSameRows(t, file, c)
		}
	}
}

// BenchmarkRead reads a real project's sessions, one after another.
func BenchmarkRead(b *testing.B) {
	files := corpus(b, "entire-cli")
	var size int64
	for _, file := range files {
		size += file.Info.Size()
	}
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			_, err := Formats().Read(b.Context(), file.Path)
			require.NoError(b, err)
		}
	}
}
