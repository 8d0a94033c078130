package log_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// awkward holds what could confuse an encoder, or the framing of a line.
const awkward = "a \"quote\", a \\, <b>&amp;\n\t\x01\u2028 日本語 😀,\"sum\":\"}\n"

func fullRow() *memory.Row {
	row := &memory.Row{
		Role: memory.RoleCall, Text: awkward, Origin: "o", Time: time.Date(2026, 3, 2, 9, 0, 0, 5e6, time.UTC),
		Session: "s", Host: "h", Branch: "b", Dir: "/d", Source: "/d/\"s\".jsonl", Line: 3, Via: memory.ViaQueue,
		Closing: true, Subagent: true, Tool: "t", CallID: "c", Action: memory.ActionEdit, Paths: []string{"x", "y"}, Removed: []string{"y"}, Failed: true,
	}
	row.SHA = row.Sum()
	return row
}

func everyKindOfRecord() []log.Record {
	return []log.Record{
		{Run: &log.Run{Level: memory.L1, QueryID: "q", Question: awkward, Inputs: []memory.SHA{"i"}}},
		{Row: fullRow()},
		{Row: &memory.Row{SHA: memory.Digest(), Role: memory.RoleUser}},
		{Memory: &memory.Memory{SHA: "m", Level: memory.L1, Question: memory.Question{ID: "q", Text: "?"},
			Parents: []memory.SHA{"p"}, Entries: []memory.Entry{{Text: awkward, Evidence: []memory.SHA{"p"}}}}},
		{Turn: &log.Turn{Number: 1, Input: "i", Update: true}},
		{Correction: &log.Correction{Kind: log.Pin, Entry: memory.Entry{Text: awkward}}},
		{End: &log.End{Reason: log.Failed, Error: awkward, State: json.RawMessage(`{"a":1}`)}},
	}
}

func writeLog(t testing.TB, records []log.Record) []byte {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "q")
	w, err := log.Create(dir, records[0].Run)
	require.NoError(t, err)
	require.NoError(t, w.Append(records[:2]))
	require.NoError(t, w.Append(records[2:]))
	require.NoError(t, w.Close())
	data, err := os.ReadFile(log.Path(dir, records[0].Run.ID))
	require.NoError(t, err)
	return data
}

func readLog(data []byte) (records []log.Record, err error) {
	for reader := log.NewReader(bytes.NewReader(data), log.Cursor{}); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		records = append(records, record)
	}
}

func TestRecordsComeBackAsWritten(t *testing.T) {
	written := everyKindOfRecord()
	data := writeLog(t, written)

	read, err := readLog(data)
	require.NoError(t, err)
	assert.Equal(t, written, read)
	for line := range bytes.Lines(data) {
		assert.True(t, json.Valid(line), "%s", line)
	}
}

// Rows have an encoder of their own, which must keep up with the type and agree with its tags.
func TestRowBodyIsTheRowsJSON(t *testing.T) {
	row := fullRow()
	for field, value := range reflect.ValueOf(*row).Fields() {
		require.False(t, value.IsZero(), "fullRow does not set %s", field.Name)
	}
	lines := bytes.Split(writeLog(t, everyKindOfRecord()), []byte("\n"))

	var line struct{ Body memory.Row }
	require.NoError(t, json.Unmarshal(lines[1], &line))
	line.Body.SHA, line.Body.Role = row.SHA, row.Role
	assert.Equal(t, *row, line.Body)
}

func TestEveryFlippedByteIsNoticed(t *testing.T) {
	data := writeLog(t, everyKindOfRecord())
	for i := range data {
		for _, mask := range []byte{0x01, 0x20} {
			data[i] ^= mask
			_, err := readLog(data)
			require.Error(t, err, "byte %d", i)
			data[i] ^= mask
		}
	}
}

func TestEveryCutLeavesWholeRecords(t *testing.T) {
	written := everyKindOfRecord()
	data := writeLog(t, written)
	for size := 1; size < len(data); size++ {
		read, err := readLog(data[:size])
		require.Len(t, read, bytes.Count(data[:size], []byte("\n")))
		if data[size-1] == '\n' {
			require.NoError(t, err)
		} else {
			require.ErrorIs(t, err, log.ErrTorn)
		}
	}
}

func TestRunIDsSortEvenIfTheClockGoesBack(t *testing.T) {
	run := &log.Run{After: "29990101T000000.000000Z-ffff"}
	w, err := log.Create(t.TempDir(), run)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	assert.Greater(t, run.ID, run.After)
}
