package transcript

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneFileFillsOnlySoMuchMemory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jsonl")
	require.NoError(t, os.WriteFile(path, bytes.Repeat([]byte(`{"role":"user","content":"Hello."}`+"\n"), 9), 0o600))
	b := Formats{}.newBuilder(path)
	b.held = maxHeld - 3*rowWeight
	assert.ErrorIs(t, readFile(t.Context(), b), errTooMuch)
	assert.Less(t, len(b.rows), 3)
}
