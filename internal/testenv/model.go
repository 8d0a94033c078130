package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// EmbeddingModel returns the folder of all-MiniLM-L6-v2, which MEM_TEST_EMBEDDINGS
// names. It skips the test if the model is not there.
func EmbeddingModel(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("MEM_TEST_EMBEDDINGS")
	if _, err := os.Stat(filepath.Join(dir, "model.safetensors")); dir == "" || err != nil {
		t.Skip("skipping: MEM_TEST_EMBEDDINGS does not name the folder that `mem init --embeddings` downloads")
	}
	return dir
}
