package log_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/log"
)

func tempLog(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.jsonl")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestMendRestoresOneChangedByte(t *testing.T) {
	whole := writeLog(t, everyKindOfRecord())
	path := tempLog(t, nil)
	check := func(i int, to byte) {
		data := bytes.Clone(whole)
		data[i] = to
		require.NoError(t, os.WriteFile(path, data, 0o600))
		lines, err := log.Mend(t.Context(), path)
		require.NoError(t, err)
		require.Equal(t, []int{1 + bytes.Count(whole[:i], []byte("\n"))}, lines, "byte %d", i)
		require.Equal(t, whole, contentOf(t, path), "byte %d", i)
	}
	for i, was := range whole {
		switch {
		case was == '\n':
			check(i, 'x')
		case i%211 == 0:
			check(i, was^0x5a)
			check(i, '\n')
		case i%29 == 0:
			check(i, was^1<<(i%8))
		}
	}
}

func TestMendLeavesWorseDamage(t *testing.T) {
	data := bytes.Replace(writeLog(t, everyKindOfRecord()), []byte("quote"), []byte("QUOTE"), 1)
	path := tempLog(t, data)
	lines, err := log.Mend(t.Context(), path)
	require.NoError(t, err)
	assert.Empty(t, lines)
	assert.Equal(t, data, contentOf(t, path))
}

func TestDamageAcrossLinesIsOneFault(t *testing.T) {
	data := writeLog(t, everyKindOfRecord())
	third := bytes.Index(data, []byte(`{"type":"node","seq":2`))
	clear(data[third-10 : third+10])

	faults := 0
	for reader := log.NewReader(bytes.NewReader(data), log.Cursor{}); ; {
		if _, err := reader.Next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			faults++
		}
	}
	assert.Equal(t, 1, faults)
}

func TestEraseChangesNoSum(t *testing.T) {
	whole := writeLog(t, everyKindOfRecord())
	path := tempLog(t, whole)
	require.NoError(t, log.Erase(path, func(r log.Record) bool { return r.Turn == nil }))

	erased := contentOf(t, path)
	assert.NotContains(t, string(erased), "quote")
	before, after := log.NewReader(bytes.NewReader(whole), log.Cursor{}), log.NewReader(bytes.NewReader(erased), log.Cursor{})
	for range everyKindOfRecord() {
		_, err := before.Next()
		require.NoError(t, err)
		record, err := after.Next()
		require.NoError(t, err)
		assert.Equal(t, record.Turn == nil, record.Erased)
		assert.Equal(t, before.Cursor().Sum, after.Cursor().Sum)
	}
}

// FuzzReader requires that any bytes are read to their end, and are accounted for.
func FuzzReader(f *testing.F) {
	whole := writeLog(f, append(everyKindOfRecord(), log.Record{Tombstone: &log.Tombstone{Marks: []log.Mark{{Length: 1}}}}))
	f.Add(whole)
	for line := range bytes.Lines(whole) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for reader := log.NewReader(bytes.NewReader(data), log.Cursor{}); ; {
			before := reader.Cursor()
			record, err := reader.Next()
			switch {
			case errors.Is(err, io.EOF):
				require.EqualValues(t, len(data), before.Offset)
				return
			case errors.Is(err, log.ErrTorn):
				require.NotContains(t, string(data[before.Offset:]), "\n")
				return
			case errors.Is(err, log.ErrNewerFormat):
				require.Zero(t, reader.Cursor(), "none of it is read")
				return
			case err == nil:
				alone, err := log.Decode(data[record.Offset:][:record.Size])
				require.NoError(t, err)
				alone.Offset, alone.Size = record.Offset, record.Size
				require.Equal(t, record, alone)
			default:
				require.True(t, log.IsDamage(err), "%v", err)
			}
			require.Greater(t, reader.Cursor().Offset, before.Offset)
		}
	})
}
