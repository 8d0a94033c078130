package chat

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

func TestTheGrammarAllowsOnlyNumbersThatThePromptHas(t *testing.T) {
	grammar := (&shape{protocol: Edits, entries: 2, items: 3, tokens: 500}).grammar()
	assert.Contains(t, grammar, "\nitem ::= \"1\" | \"2\" | \"3\"\nentry ::= \"M\" (\"1\" | \"2\")\n")
	assert.Contains(t, grammar, `(line "\n"){1,5}`)
	assert.NotContains(t, (&shape{protocol: Edits, items: 3}).grammar(), "remove")
}

func TestOnlyALocalServersSchemaHasBounds(t *testing.T) {
	for _, protocol := range []Protocol{Edits, Rewrite} {
		for name, pages := range map[string]map[string]string{"local": ollamaPages(4096), "unknown": nil} {
			fake := &fakeServer{pages: pages, replies: []canned{completed("Bananas."), completed(unchanged)}}
			_, err := NewClient(fake.at(t, localURL), Options{Protocol: protocol}).Step(t.Context(), turn(nil, row(memory.RoleUser, 1, "hi")))
			require.NoError(t, err)

			var format struct {
				Named struct {
					Schema struct {
						Properties struct{ Update struct{ MaxItems int } }
					}
				} `json:"json_schema"`
			}
			require.NoError(t, json.Unmarshal(fake.bodies[1]["response_format"], &format), "a second ask is always constrained")
			assert.Equal(t, name == "local", format.Named.Schema.Properties.Update.MaxItems > 0, name)
		}
	}
}
