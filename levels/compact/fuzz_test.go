package compact_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
)

// FuzzMessages checks that any list of messages is refused, or comes back as JSON in both forms.
func FuzzMessages(f *testing.F) {
	f.Add([]byte(encode(talk{}.user("go").uses("write", object{"path": "a.go", "content": "x"}, "ok").exchanges(0, 2))))
	f.Add([]byte(`[{"role":"assistant","content":[{"type":"tool_use","input":7},"x",null]},{"role":"user","content":[{"type":"tool_result","content":{"a":1}}]},` +
		`{"role":"system","content":{"type":"image"}},{"role":"assistant","function_call":{}},{"role":"function"}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var messages []json.RawMessage
		if json.Unmarshal(data, &messages) != nil {
			return
		}
		for form, opts := range map[compact.Form]compact.Options{compact.OpenAI: options(newModel(), 1, 1), compact.Anthropic: options(nil, 0, 1)} {
			opts.Form, opts.Window = form, 1
			result, err := compact.Compact(t.Context(), messages, compact.State{}, opts)
			if err != nil {
				return
			}
			require.NotPanics(t, func() { encode(append(result.Messages, result.System)) })
			require.NotEmpty(t, result.Markdown())
		}
	})
}
