package transcript

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/jsonscan"
)

func FuzzIsCompact(f *testing.F) {
	for _, seed := range []string{`{"a":["b c",1]}`, `{"a": 1}`, `["a\\", "b"]`, `"a\" b\n"`, "\"a\tb\"", `"\q"`, `"\u00e"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if _, err := new(jsonscan.Parser).Parse(raw); err != nil || !isCompact(raw) {
			return
		}
		var out bytes.Buffer
		require.NoError(t, json.Compact(&out, raw))
		require.Equal(t, string(raw), out.String())
	})
}
