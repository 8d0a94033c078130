package log

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mem-engine/mem/internal/disk"
)

// Writer appends to one run's log.
type Writer struct {
	file   *disk.File
	path   string
	cursor Cursor
	buf    []byte
	// err is set by a failed write or sync, after which the file is not used again.
	err error
}

// Create makes the file of a new run in a stream's folder, and fills in the
// run's Format, ID and Stream. The caller has set After and AfterSum, and
// appends the run as the first record.
func Create(dir string, run *Run) (*Writer, error) {
	run.Format, run.ID, run.Stream = Format, newRunID(run.After), filepath.Base(dir)
	if err := disk.MkdirAll(dir); err != nil {
		return nil, err
	}
	path := Path(dir, run.ID)
	file, err := disk.Create(path)
	if err != nil {
		return nil, err
	}
	return &Writer{file: file, path: path}, nil
}

// Resume opens a log whose writer is gone. It cuts off whatever follows the
// cursor and makes the rest durable, which that writer may not have done.
func Resume(path string, at Cursor) (*Writer, error) {
	file, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	if err = file.Truncate(at.Offset); err == nil {
		err = file.Sync()
	}
	if err == nil {
		err = disk.Sync(filepath.Dir(path))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Writer{file: file, path: path, cursor: at}, nil
}

// Cursor returns the end of what is durable.
func (w *Writer) Cursor() Cursor { return w.cursor }

// Append writes the records with one write and one sync, and sets their Offset
// and Size. A crash can keep any prefix of them, so parents must come first.
func (w *Writer) Append(records []Record) error {
	if w.err != nil {
		return w.err
	}
	next := w.cursor
	w.buf = w.buf[:0]
	for i := range records {
		start := len(w.buf)
		var err error
		if w.buf, next.Sum, err = appendLine(w.buf, &records[i], next.Lines, next.Sum); err != nil {
			return fmt.Errorf("append to %s: %w", w.path, err)
		}
		records[i].Offset, records[i].Size = next.Offset, len(w.buf)-start
		next.Offset += int64(records[i].Size)
		next.Lines++
	}
	if w.err = w.flush(); w.err != nil {
		// Recovery cuts off the fragment if this cannot.
		_ = w.file.Truncate(w.cursor.Offset)
		return w.err
	}
	w.cursor = next
	return nil
}

func (w *Writer) flush() error {
	if _, err := w.file.Write(w.buf); err != nil {
		return err
	}
	if err := w.file.Sync(); err != nil || w.cursor.Lines > 0 {
		return err
	}
	return disk.Sync(filepath.Dir(w.path))
}

// Close closes the file. All that was appended is durable already.
func (w *Writer) Close() error { return w.file.Close() }
