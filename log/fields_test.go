package log

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

// FuzzFields reaches the decoders that a digest shields from FuzzReader. Whatever
// they accept and can be written must come back as the same line.
func FuzzFields(f *testing.F) {
	for _, record := range []Record{
		{Row: &memory.Row{SHA: memory.Digest(), Role: memory.RoleCall, Text: "a\n\"b\"", Paths: []string{"p"}, Line: 1, Failed: true}},
		{Memory: &memory.Memory{SHA: "m", Level: memory.L1, Entries: []memory.Entry{{Text: "e"}}}},
		{Run: &Run{Question: "q", Rows: RowSet{To: 1}}},
		{End: &End{Reason: Failed, Error: "e"}},
		{Tombstone: &Tombstone{Marks: []Mark{{Length: 1}}}},
	} {
		kind, head, body, err := record.fields(nil)
		require.NoError(f, err)
		f.Add(kind, head[:len(head)-1], body)
	}
	f.Fuzz(func(t *testing.T, kind string, head, body []byte) {
		var record Record
		if record.setFields(kind, head, body) != nil {
			return
		}
		line, _, err := appendLine(nil, &record, 0, "")
		if err != nil {
			return
		}
		again, err := Decode(line)
		require.NoError(t, err)
		lineAgain, _, err := appendLine(nil, &again, 0, "")
		require.NoError(t, err)
		require.Equal(t, string(line), string(lineAgain))
	})
}
