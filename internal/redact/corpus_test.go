package redact

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
)

// corpusTexts returns every string in the real transcripts, and their total size.
func corpusTexts(t testing.TB) (texts []string, size int) {
	require.NoError(t, filepath.WalkDir(testenv.Corpus(t), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
			token, notJSON := decoder.Token()
			if notJSON != nil {
				token = string(data[decoder.InputOffset():])
			}
			if text, ok := token.(string); ok {
				texts, size = append(texts, text), size+len(text)
			}
			if notJSON != nil {
				return err
			}
		}
	}))
	return texts, size
}

// The corpus has had its secrets taken out, so each alarm in it is a false one.
func TestFalseAlarms(t *testing.T) {
	texts, size := corpusTexts(t)
	alarms := map[string]bool{}
	for _, text := range texts {
		for _, found := range scan(text) {
			alarms[text[found.start:found.end]] = true
		}
	}
	for alarm := range alarms {
		t.Logf("%.60q", alarm)
	}
	t.Logf("%d distinct alarms in %d MB", len(alarms), size/1e6)
	assert.LessOrEqual(t, len(alarms), size/10e6, "more than one in 10 MB")
}

func BenchmarkCorpus(b *testing.B) {
	texts, size := corpusTexts(b)
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, text := range texts {
			Text(text)
		}
	}
}
