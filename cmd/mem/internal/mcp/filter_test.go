package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

// Each line that is not blank is passed on or answered, and only JSON goes either way.
func FuzzLineFilter(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\r\n\nhello\n{}\n[1]"))
	f.Fuzz(func(t *testing.T, input []byte) {
		var answers bytes.Buffer
		passed, err := io.ReadAll(&lineFilter{lines: bufio.NewReader(bytes.NewReader(input)), out: &answers})
		require.NoError(t, err)
		unaccounted := 0
		for line := range bytes.Lines(input) {
			if len(bytes.TrimSpace(line)) > 0 {
				unaccounted++
			}
		}
		for line := range bytes.Lines(append(passed, answers.Bytes()...)) {
			require.True(t, json.Valid(line), "%q", line)
			unaccounted--
		}
		require.Zero(t, unaccounted)
	})
}
