package log

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/memory"
)

// This file and mend.go hold the only changes to a log other than appending.
// Each replaces the file in one step. Nobody else may have the log open.

// patch is a change to a file: size bytes at offset become data.
type patch struct {
	offset int64
	size   int
	data   []byte
}

// Erase takes the body out of each line that pick chooses. No sum changes, but
// the lines that follow move. It refuses a log with a damaged line.
func Erase(path string, pick func(Record) bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var patches []patch
	for reader := NewReader(f, Cursor{}); ; {
		record, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, ErrTorn):
			return applyPatches(f, patches)
		case err != nil:
			return fmt.Errorf("%s:%d: %w", path, reader.Cursor().Lines, err)
		case !record.Erased && pick(record):
			kept := reader.headSize + len(keySum) + sumLen + len(`"`)
			patches = append(patches, patch{record.Offset + int64(kept), record.Size - kept, []byte(keyErased + "}\n")})
		}
	}
}

// applyPatches replaces f's file with a patched copy. The patches are in order.
func applyPatches(f *os.File, patches []patch) error {
	if len(patches) == 0 {
		return nil
	}
	return disk.Replace(f.Name(), func(w io.Writer) error {
		var done int64
		for _, p := range patches {
			if _, err := io.Copy(w, io.NewSectionReader(f, done, p.offset-done)); err != nil {
				return err
			}
			if _, err := w.Write(p.data); err != nil {
				return err
			}
			done = p.offset + int64(p.size)
		}
		_, err := io.Copy(w, io.NewSectionReader(f, done, math.MaxInt64-done))
		return err
	})
}

// Rewrite makes a log of the records, which may be read from the old one as it
// goes, and returns its last sum. The chain is new, so the stream's next run
// must be rewritten too.
func Rewrite(path string, records iter.Seq2[Record, error]) (sum memory.SHA, err error) {
	err = disk.Replace(path, func(w io.Writer) error {
		var line []byte
		seq := 0
		for record, err := range records {
			if err != nil {
				return err
			}
			if line, sum, err = appendLine(line[:0], &record, seq, sum); err != nil {
				return err
			}
			if _, err := w.Write(line); err != nil {
				return err
			}
			seq++
		}
		return nil
	})
	return sum, err
}
