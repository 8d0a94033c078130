package store

import (
	"fmt"
	"os"
	"slices"

	"github.com/mem-engine/mem/log"
)

// lineReader reads single lines at the places that the index gives. It keeps
// the last file open, since lines that are wanted together tend to share one.
type lineReader struct {
	layout
	runID string
	file  *os.File
	buf   []byte
}

func (r *lineReader) read(stream, runID string, offset, size int64) (log.Record, error) {
	if r.file == nil || runID != r.runID {
		r.close()
		file, err := os.Open(r.run(stream, runID))
		if err != nil {
			return log.Record{}, damaged(r.run(stream, runID), err)
		}
		r.runID, r.file = runID, file
	}
	size = min(max(size, 0), log.MaxLine)
	r.buf = slices.Grow(r.buf[:0], int(size))[:size]
	_, err := r.file.ReadAt(r.buf, offset)
	var record log.Record
	if err == nil {
		record, err = log.Decode(r.buf)
	}
	if err != nil {
		return log.Record{}, damaged(fmt.Sprintf("%s at byte %d", r.file.Name(), offset), err)
	}
	return record, nil
}

func (r *lineReader) close() {
	if r.file != nil {
		_ = r.file.Close() // it was only read
		r.file = nil
	}
}
