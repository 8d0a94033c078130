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
	// buf holds the file's bytes from start on.
	buf   []byte
	start int64
}

// readAhead is how much more is read when a line follows the last one read.
const readAhead = 32 << 10

func (r *lineReader) read(stream, runID string, offset, size int64) (log.Record, error) {
	if r.file == nil || runID != r.runID {
		r.close()
		file, err := os.Open(r.run(stream, runID))
		if err != nil {
			return log.Record{}, damaged(r.run(stream, runID), err)
		}
		r.runID, r.file, r.buf, r.start = runID, file, r.buf[:0], 0
	}
	line, err := r.bytesAt(offset, min(max(size, 0), log.MaxLine))
	var record log.Record
	if err == nil {
		record, err = log.Decode(line)
	}
	if err != nil {
		return log.Record{}, damaged(fmt.Sprintf("%s at byte %d", r.file.Name(), offset), err)
	}
	return record, nil
}

func (r *lineReader) bytesAt(offset, size int64) ([]byte, error) {
	at, held := offset-r.start, int64(len(r.buf))
	if at >= 0 && at <= held-size {
		return r.buf[at : at+size], nil
	}
	want := size
	if at > 0 && at <= held {
		want += readAhead
	}
	buf := slices.Grow(r.buf[:0], int(want))[:want]
	n, err := r.file.ReadAt(buf, offset)
	if r.buf, r.start = buf[:n], offset; int64(n) < size {
		return nil, err
	}
	return buf[:size], nil
}

func (r *lineReader) close() {
	if r.file != nil {
		_ = r.file.Close() // it was only read
		r.file = nil
	}
}
