package store

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// salvageStream writes a stream again from its first fault on, with every whole
// record and a new chain. It is for the streams that cannot be made again.
func (r *repairer) salvageStream(stream string, first Fault) error {
	ids, err := log.Runs(r.stream(stream))
	if err != nil {
		return err
	}
	var before link
	rows, kept := 0, map[memory.SHA]bool{}
	for i, id := range ids {
		path := r.run(stream, id)
		if !earlier(first.File, path) {
			line := 0
			tail, err := r.scan(stream, id, func(record log.Record) {
				line++
				switch row := record.Row; {
				case row == nil:
				case earlier(path, first.File):
					rows, kept[row.SHA] = rows+1, true
				case line < first.Line:
					rows++
				}
			})
			if err != nil {
				return err
			}
			if earlier(path, first.File) {
				before = link{id, tail.cursor.Sum}
				continue
			}
			// This comes first, for once the rows are renumbered nothing shows that they were.
			if stream == log.Evidence {
				if r.beginsTwice(ids) {
					rows = 0
				}
				if err := r.dropReadersPast(rows); err != nil {
					return err
				}
			}
		}
		if err := r.keepCopy(stream, id); err != nil {
			return err
		}
		header := log.Run{Format: log.Format, ID: id, Stream: stream, After: before.id, AfterSum: before.sum}
		sum, err := log.Rewrite(path, r.wholeRecords(header, i == len(ids)-1, kept))
		if err != nil {
			return err
		}
		before = link{id, sum}
	}
	return nil
}

// beginsTwice reports whether the evidence is that of two stores, copied into one.
// Nothing then says by whose numbers a query's run names its rows.
func (l layout) beginsTwice(ids []string) (twice bool) {
	for _, id := range ids[1:] {
		_, _ = l.replay(log.Evidence, id, log.Cursor{}, func(b batch) error { // salvaging meets any error again
			twice = twice || b.records[0].Run.After == ""
			return io.EOF
		})
	}
	return twice
}

// completeCorrections ends a run of corrections that the index shows to have been
// cut short. Recovery would take it for one that was never acknowledged, and void it.
func (r *repairer) completeCorrections(path string) error {
	if !exists(path) {
		return nil
	}
	id := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	tail, err := r.replay(log.Corrections, id, log.Cursor{}, nil)
	if err != nil || tail.ended || tail.cursor.Lines == 0 || log.IsDamage(tail.stop) {
		return err
	}
	if err := r.keepCopy(log.Corrections, id); err != nil {
		return err
	}
	file, err := log.Resume(path, tail.cursor)
	if err != nil {
		return err
	}
	return errors.Join(file.Append([]log.Record{{End: &log.End{Reason: log.Completed}}}), file.Close())
}

// dropReadersPast takes out the runs of queries that name rows after the given
// one. They name them by number, and those numbers are about to change.
func (r *repairer) dropReadersPast(row int) error {
	return r.eachStream(func(stream string, ids []string) error {
		if !isQuery(stream) {
			return nil
		}
		for _, id := range ids {
			past := false
			_, err := r.scan(stream, id, func(record log.Record) { past = past || record.Run != nil && record.Run.Rows.To > row })
			if err != nil {
				return err
			} else if past {
				return r.dropFrom(stream, r.run(stream, id))
			}
		}
		return nil
	})
}

// wholeRecords yields a run with the given header, then those records of its
// file that prove themselves whole, and then its end. It leaves out the rows
// that are kept already, and adds its own to those.
func (r *repairer) wholeRecords(header log.Run, newest bool, kept map[memory.SHA]bool) iter.Seq2[log.Record, error] {
	return func(yield func(log.Record, error) bool) {
		f, err := os.Open(r.run(header.Stream, header.ID))
		if err != nil {
			yield(log.Record{}, err)
			return
		}
		defer f.Close()
		reader := log.NewReader(f, log.Cursor{})
		record, err := reader.Next()
		if record.Run != nil {
			header.Key = record.Run.Key
		}
		if !yield(log.Record{Run: &header}, nil) {
			return
		}

		var end *log.End
		harmed := false
		for ; !errors.Is(err, io.EOF) && !errors.Is(err, log.ErrTorn); record, err = reader.Next() {
			switch {
			case err != nil && !log.IsDamage(err):
				yield(log.Record{}, err)
				return
			case record.Run != nil:
			case record.End != nil && err == nil:
				end = &log.End{Reason: record.End.Reason}
			case record.Row != nil && kept[record.Row.SHA]:
			case salvageable(header, record, err):
				if record.Row != nil {
					kept[record.Row.SHA] = true
				}
				if !yield(record, nil) {
					return
				}
			default:
				harmed = true
				r.Lost = append(r.Lost, fmt.Sprintf("%s:%d", f.Name(), reader.Cursor().Lines))
			}
		}
		// An open run is left to recovery. One that lost its end was acknowledged, and counts.
		if end == nil && (harmed || !newest) {
			end = &log.End{Reason: log.Completed}
		}
		if end != nil {
			yield(log.Record{End: end}, nil)
		}
	}
}

// salvageable reports whether a record, read with the given damage, can stay in its run.
func salvageable(header log.Run, record log.Record, damage error) bool {
	switch {
	case record.Row != nil && header.Stream == log.Evidence:
		// A row's sha vouches for it even where the chain does not.
		return record.Erased && damage == nil || record.Row.Sum() == record.Row.SHA
	case record.Correction != nil && header.Stream == log.Corrections:
		return damage == nil && header.Key != "" // corrections are found by their run's key
	}
	return record.Tombstone != nil && header.Stream == log.Forgotten && damage == nil
}
