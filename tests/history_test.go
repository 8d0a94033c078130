package tests

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// template is a transcript, with the places of its ids and dates.
type template struct {
	data       []byte
	ids, dates [][]int
}

// makeHistory fills a folder with at least size bytes of distinct sessions, and
// returns their files. Each is a copy of a JSONL transcript from the source
// folder with ids of its own, and each pass over that folder is a month later.
func makeHistory(b *testing.B, source, dir string, size int) (files []string, total int) {
	b.Helper()
	paths, err := filepath.Glob(filepath.Join(source, "*.jsonl"))
	require.NoError(b, err)
	require.NotEmpty(b, paths, "no transcripts in %s", source)
	require.NoError(b, os.MkdirAll(dir, 0o700))
	id := regexp.MustCompile(`"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"`)
	date := regexp.MustCompile(`"timestamp": ?"(\d{4}-\d\d-\d\d)T`)

	templates := make([]template, len(paths))
	for pass := 0; total < size; pass++ {
		for i := 0; i < len(paths) && total < size; i++ {
			t := &templates[i]
			if t.data == nil {
				t.data, err = os.ReadFile(paths[i])
				require.NoError(b, err)
				t.ids, t.dates = id.FindAllIndex(t.data, -1), date.FindAllSubmatchIndex(t.data, -1)
			}
			path := filepath.Join(dir, fmt.Sprintf("%03d-%s", pass, filepath.Base(paths[i])))
			require.NoError(b, os.WriteFile(path, t.variant(pass), 0o600))
			files, total = append(files, path), total+len(t.data)
		}
	}
	return files, total
}

func (t template) variant(pass int) []byte {
	data := append([]byte(nil), t.data...)
	for _, at := range t.ids {
		id := data[at[0]+1 : at[1]-1]
		copy(id, fmt.Sprintf("%08x", crc32.Update(uint32(pass), crc32.IEEETable, id)))
	}
	for _, at := range t.dates {
		if day, err := time.Parse(time.DateOnly, string(data[at[2]:at[3]])); err == nil {
			copy(data[at[2]:], day.AddDate(0, 0, 30*pass).Format(time.DateOnly))
		}
	}
	return data
}
