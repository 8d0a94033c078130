package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/mem-engine/mem/log"
)

// batch is consecutive records of one run, on their way into the index.
type batch struct {
	runID   string
	records []log.Record
	// cursor is the place after the last record.
	cursor log.Cursor
	// terms holds the search terms of each record. With none, search is not indexed.
	terms []string
}

// apply puts a batch into the index and moves its run's cursor. Live writes,
// recovery, rebuilding and verifying all go through it, and its result does not
// depend on how a log is divided into batches.
func apply(tx *sql.Tx, b batch) error {
	var run Run
	if b.records[0].Run == nil {
		var err error
		if run, err = oneRun(tx, "id = ?", b.runID); run.ID == "" {
			return fmt.Errorf("run %s: %w", b.runID, cmp.Or(err, ErrNotFound))
		}
	}
	for _, record := range b.records {
		run.absorb(record)
		if record.Memory != nil {
			if err := insertMemory(tx, b.runID, record); err != nil {
				return err
			}
		}
	}
	if run.Stream == log.Evidence {
		var err error
		if run.Position, err = insertRows(tx, b); err != nil {
			return err
		}
	}
	run.cursor = b.cursor
	return saveRun(tx, run)
}

// insertMemory keeps a memory's first occurrence, unless that was erased.
func insertMemory(tx *sql.Tx, runID string, record log.Record) error {
	m := record.Memory
	_, err := tx.Exec(`INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET erased = 0, run = excluded.run, offset = excluded.offset, size = excluded.size
		WHERE erased AND NOT excluded.erased`,
		m.SHA, m.Level, nullable(m.Question.ID), nullable(m.Prev), record.Erased, runID, record.Offset, record.Size)
	if err != nil || len(m.Parents) == 0 {
		return err
	}
	_, err = tx.Exec("INSERT OR IGNORE INTO edges SELECT ?, value FROM json_each(?)", m.SHA, jsonList(m.Parents))
	return err
}

// span is a row of the spans table.
type span struct {
	first, last int
	place
	started, ended int64
}

// place is what the rows of a span have in common.
type place struct{ run, session, host, branch, source string }

func (s *span) extend(n int, time int64) {
	s.last = n
	if time != 0 && (s.started == 0 || time < s.started) {
		s.started = time
	}
	s.ended = max(s.ended, time)
}

func (s *span) save(tx *sql.Tx) error {
	if s.first == 0 {
		return nil
	}
	p := s.place
	_, err := tx.Exec("INSERT OR REPLACE INTO spans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		s.first, s.last, p.run, p.session, p.host, p.branch, p.source, s.started, s.ended)
	return err
}

// insertRows numbers and indexes the rows of a batch, and returns the last number in use.
func insertRows(tx *sql.Tx, b batch) (int, error) {
	var s span
	err := tx.QueryRow("SELECT * FROM spans ORDER BY first DESC LIMIT 1").
		Scan(&s.first, &s.last, &s.run, &s.session, &s.host, &s.branch, &s.source, &s.started, &s.ended)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	insert, err := tx.Prepare("INSERT OR IGNORE INTO rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		return 0, err
	}
	defer insert.Close()

	var documents []document
	for i, record := range b.records {
		row := record.Row
		if row == nil {
			continue
		}
		n, time := s.last+1, unixMilli(row.Time)
		if here := (place{b.runID, row.Session, row.Host, row.Branch, row.Source}); here != s.place {
			if err := s.save(tx); err != nil {
				return 0, err
			}
			s = span{first: n, place: here}
		}
		s.extend(n, time)
		result, err := insert.Exec(int64(n), string(row.SHA), int64(s.first), string(row.Role), time, int64(row.Line),
			int64(utf8.RuneCountInString(row.Text)), int64(flagsOf(record)), record.Offset, int64(record.Size))
		if err != nil {
			return 0, err
		}
		// Queries name rows by number, so one that took none would shift all that follow.
		if added, _ := result.RowsAffected(); added == 0 {
			return 0, damaged("run "+b.runID, fmt.Errorf("row %s is stored twice", row.SHA.Short()))
		}
		if b.terms != nil {
			documents = append(documents, document{n, row.Role, b.terms[i]})
		}
	}
	if err := insertDocuments(tx, documents); err != nil {
		return 0, err
	}
	return s.last, s.save(tx)
}
