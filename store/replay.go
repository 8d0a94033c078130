package store

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/mem-engine/mem/log"
)

// replayBytes is about how much of a log is indexed at a time.
const replayBytes = 4 << 20

// replayed says how far a log could be read.
type replayed struct {
	path   string
	cursor log.Cursor
	// ended says that the last good record is the run's end.
	ended bool
	// stop is nil at the end of the file, log.ErrTorn, or the fault of the line after the cursor.
	stop error
}

// place names the line after the cursor.
func (r replayed) place() string { return fmt.Sprintf("%s:%d", r.path, r.cursor.Lines+1) }

// replay reads a run's log from a cursor for as long as its lines are good, and
// hands them on in batches, if each is not nil. The batches have no search terms.
func (l layout) replay(stream, id string, from log.Cursor, each func(batch) error) (replayed, error) {
	result := replayed{path: l.run(stream, id), cursor: from}
	f, err := os.Open(result.path)
	if err != nil {
		return result, err
	}
	defer f.Close()
	if _, err := f.Seek(from.Offset, io.SeekStart); err != nil {
		return result, err
	}

	var records []log.Record
	flush := func() error {
		b := batch{runID: id, records: records, cursor: result.cursor}
		records = nil
		if len(b.records) == 0 || each == nil {
			return nil
		}
		return each(b)
	}
	for reader := log.NewReader(f, from); ; {
		record, err := reader.Next()
		if err == nil {
			err = misplaced(record, stream, id, result.cursor.Lines == 0, result.ended)
		}
		switch {
		case errors.Is(err, io.EOF):
			return result, flush()
		case log.IsDamage(err) || errors.Is(err, log.ErrTorn):
			result.stop = err
			return result, flush()
		case err != nil:
			return result, fmt.Errorf("%s: %w", f.Name(), err)
		}
		records = append(records, record)
		result.cursor, result.ended = reader.Cursor(), record.End != nil
		if record.Offset-records[0].Offset > replayBytes {
			if err := flush(); err != nil {
				return result, err
			}
		}
	}
}

// scan is replay from the start, one record at a time.
func (l layout) scan(stream, id string, visit func(log.Record)) (replayed, error) {
	return l.replay(stream, id, log.Cursor{}, func(b batch) error {
		for _, record := range b.records {
			visit(record)
		}
		return nil
	})
}

// misplaced says why a good record cannot stand where it does.
func misplaced(record log.Record, stream, id string, first, ended bool) error {
	var why string
	switch run := record.Run; {
	case ended:
		why = "a line follows the end of the run"
	case first != (run != nil):
		why = "the first line, and no other, must be the run"
	case run != nil && (run.ID != id || run.Stream != stream):
		why = fmt.Sprintf("the file holds run %s of %s", run.ID, run.Stream)
	case record.Row != nil && stream != log.Evidence:
		why = "a row is outside " + log.Evidence
	case record.Tombstone != nil && stream != log.Forgotten:
		why = "a tombstone is outside " + log.Forgotten
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", log.ErrFraming, why)
}
