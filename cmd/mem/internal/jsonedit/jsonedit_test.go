package jsonedit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var layouts = map[string]struct{ before, after string }{
	"empty":    {"{}\n", "{\n  \"k\": [\n    1\n  ]\n}\n"},
	"one line": {`{"z":1e3,"a":"\u00e9"}`, `{"z":1e3,"a":"\u00e9","k": [1]}`},
	"tabs":     {"{\n\t\"z\": 1\n}", "{\n\t\"z\": 1,\n\t\"k\": [\n\t\t1\n\t]\n}"},
	"windows":  {"\uFEFF{\r\n \"z\": 1\r\n}\r\n", "\uFEFF{\r\n \"z\": 1,\r\n \"k\": [\r\n  1\r\n ]\r\n}\r\n"},
	"comments": {
		"// top\n{\n  \"z\": 1 // why\n  /* more */\n}\n",
		"// top\n{\n  \"z\": 1, // why\n  /* more */\n  \"k\": [\n    1\n  ]\n}\n",
	},
	"only a comment": {"{\n  // none yet\n}\n", "{\n  // none yet\n  \"k\": [\n    1\n  ]\n}\n"},
}

func TestAddingKeepsTheLayoutAndRemovingRestoresIt(t *testing.T) {
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			doc, err := Parse([]byte(layout.before), true)
			require.NoError(t, err)
			require.NoError(t, doc.Append(Path{"k"}, 1))
			assert.Equal(t, layout.after, string(doc.Bytes()))
			require.NoError(t, doc.Remove(Path{"k"}))
			assert.Equal(t, layout.before, string(doc.Bytes()))
		})
	}
}

func TestRemovingAnItemKeepsItsNeighboursComments(t *testing.T) {
	for before, after := range map[string]string{
		"{\n // a\n \"k\": 1,\n // b\n \"z\": 2\n}": "{\n // a\n // b\n \"z\": 2\n}",
		"{\"z\": 2, // z\n \"k\": 1}":               "{\"z\": 2 // z\n }",
	} {
		doc, err := Parse([]byte(before), true)
		require.NoError(t, err)
		require.NoError(t, doc.Remove(Path{"k"}))
		assert.Equal(t, after, string(doc.Bytes()))
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": `:          "line 1",
		`[]`:              "not a JSON object",
		"{\n\"a\": [1,]}": "line 2: a comma before the closing bracket",
		"{} // note":      "comment",
	} {
		_, err := Parse([]byte(text), false)
		assert.ErrorContains(t, err, want)
	}
	doc, err := Parse([]byte(`{"a": 1}`), false)
	require.NoError(t, err)
	assert.EqualError(t, doc.Set(Path{"a", "b", "c"}, 1), `"a" is not an object`)
	assert.EqualError(t, doc.Append(Path{"a"}, 1), `"a" is not an array`)
}

func FuzzAddAndRemove(f *testing.F) {
	for _, layout := range layouts {
		f.Add(layout.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Parse([]byte(text), true)
		if err != nil || doc.Has(Path{"k"}) {
			return
		}
		keys := doc.Keys(nil)
		require.NoError(t, doc.Append(Path{"k", "list"}, 1))
		require.NoError(t, doc.Append(Path{"k", "list"}, 2))
		var list []int
		require.True(t, doc.Decode(Path{"k", "list"}, &list))
		require.Equal(t, []int{1, 2}, list)
		require.NoError(t, doc.Remove(Path{"k"}))
		require.Equal(t, keys, doc.Keys(nil))
	})
}
