package transcript

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkRead reads a real project's sessions on one core.
func BenchmarkRead(b *testing.B) {
	dir := "../../../../shared/corpus/entire-cli"
	if _, err := os.Stat(dir); err != nil {
		b.Skip()
	}
	files, problems := Walk([]string{dir})
	require.Empty(b, problems)
	var size int64
	for _, file := range files {
		size += file.Info.Size()
	}
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			_, err := Read(b.Context(), file.Path)
			require.NoError(b, err)
		}
	}
}
