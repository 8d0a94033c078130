package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
)

// BenchmarkCompact4MB times the first compaction of a session, with no model,
// into a store that does not exist yet.
func BenchmarkCompact4MB(b *testing.B) {
	compactEach := func(b *testing.B, u *user, path string) {
		u.timeEach(b, func() { require.NoError(b, os.RemoveAll(u.store)) }, "compact", path)
		b.ReportMetric(float64(folderSize(b, path))/megabyte, "MB")
	}
	b.Run("real", func(b *testing.B) {
		files, err := filepath.Glob(filepath.Join(testenv.Corpus(b, "entire-cli"), "*.jsonl"))
		require.NoError(b, err)
		distance := func(path string) int64 { return max(folderSize(b, path)-4<<20, 4<<20-folderSize(b, path)) }
		compactEach(b, newUser(b), slices.MinFunc(files, func(x, y string) int { return int(distance(x) - distance(y)) }))
	})
	b.Run("dense", func(b *testing.B) {
		u := newUser(b)
		compactEach(b, u, u.save(denseSession()))
	})
}

// denseSession has 4 MB of short messages, with none of the bookkeeping that fills a real transcript.
func denseSession() *session {
	s := newSession("s1", "2026-03-02")
	for n, size := 0, 0; size < 4<<20; n++ {
		var code, output strings.Builder
		for i := range 20 {
			fmt.Fprintf(&code, "func handleReport%dPart%d(w Writer) error { return renderRows%d(w, pageSize) }\n", n, i, i)
			fmt.Fprintf(&output, "--- PASS: TestReport%dPart%d (0.01s)\n", n, i)
		}
		before := len(s.lines)
		s.says(fmt.Sprintf("Add report %d, and never log its rows.", n)).
			calls("Read", object{"file_path": "/src/app/api/router.go"}, code.String(), false).
			calls("Write", object{"file_path": fmt.Sprintf("/src/app/api/report%d.go", n), "content": code.String()}, "ok", false).
			runs(fmt.Sprintf("go test -v -run Report%d ./api", n), output.String()).
			replies(fmt.Sprintf("Report %d is in. It streams its rows instead of buffering them, because reports can be large.", n))
		size += len(strings.Join(s.lines[before:], ""))
	}
	return s
}
