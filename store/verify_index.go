package store

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/log"
)

// mirror is a second index, in memory, made by replaying the logs up to the
// real one's cursors. The real one is attached as "live", and one transaction
// holds it still. The methods do nothing on a nil mirror.
type mirror struct {
	db      *sql.DB
	tx      *sql.Tx
	still   *disk.Lock
	cursors map[string]log.Cursor
	pending batch
	// partial is set once a damaged line has kept something out of the mirror.
	partial bool
}

// openMirror takes the snapshot of the index. A missing index is no fault: the log is the store.
func (v *verifier) openMirror(readOnly bool) error {
	if !exists(v.index()) {
		v.note("there is no index; the next command makes it from the log")
		return nil
	}
	m := &mirror{cursors: map[string]log.Cursor{}}
	err := m.open(v.layout, readOnly)
	if err == nil {
		v.mirror = m
		return nil
	}
	if errors.Is(err, errBeforeErasure) && v.erasing {
		err = nil
	} else if readOnly && cannotJoin(err) {
		v.note("the index was not checked: it cannot be read without writing to it")
		err = nil
	} else if errors.Is(err, errNoIndex) || isCorrupt(err) {
		v.fault(indexEqualsLog, position{file: v.index()}, "%v", err)
		err = nil
	}
	return errors.Join(err, m.close())
}

func (m *mirror) open(l layout, readOnly bool) (err error) {
	index := l.index()
	if m.db, err = sql.Open(driverName, ":memory:"); err != nil {
		return err
	}
	m.db.SetMaxOpenConns(1)
	// A read-only connection leaves the WAL files that it makes, and the last
	// writable one to close empties a WAL that it finds. Choose the mode that changes nothing.
	mode := "mode=rw"
	if readOnly {
		if mode, m.still, err = l.readingOptions(); err != nil {
			return err
		}
	} else if exists(index + "-wal") {
		mode = "mode=ro"
	}
	if _, err := m.db.Exec(schema+"ATTACH ? AS live", dsn(index, mode)); err != nil {
		return err
	}
	if m.tx, err = m.db.Begin(); err != nil {
		return err
	}
	if err := l.checkUsable(m.tx, "live"); err != nil {
		return err
	}
	runs, err := collect(m.tx, scanRun, "SELECT * FROM live.runs")
	for _, run := range runs {
		m.cursors[run.ID] = run.cursor
	}
	return err
}

func (m *mirror) close() error {
	if m == nil || m.db == nil {
		return nil
	}
	defer m.still.Unlock()
	if m.tx != nil {
		_ = m.tx.Rollback() // the mirror is thrown away
	}
	return m.db.Close()
}

// cursor returns how much of a run the real index has.
func (m *mirror) cursor(runID string) log.Cursor {
	if m == nil {
		return log.Cursor{}
	}
	return m.cursors[runID]
}

// add takes the record that ends at cursor, if the real index has it too.
func (m *mirror) add(runID string, record log.Record, cursor log.Cursor, whole bool) error {
	if m == nil || m.partial || cursor.Lines > m.cursors[runID].Lines {
		return nil
	}
	if m.partial = !whole; m.partial {
		return nil
	}
	m.pending.runID, m.pending.cursor = runID, cursor
	m.pending.records = append(m.pending.records, record)
	if record.Offset-m.pending.records[0].Offset > replayBytes {
		return m.finish()
	}
	return nil
}

// finish applies the records that add has taken.
func (m *mirror) finish() error {
	if m == nil || len(m.pending.records) == 0 {
		return nil
	}
	b := m.pending
	m.pending = batch{}
	return apply(m.tx, b)
}

// checkIndex compares the index with its mirror, both ways, and runs SQLite's own check.
func (v *verifier) checkIndex() {
	m := v.mirror
	if m == nil {
		return
	}
	lost, err := collect(m.tx, scanRun, "SELECT * FROM live.runs WHERE id NOT IN (SELECT id FROM main.runs)")
	for _, run := range lost {
		if path := v.run(run.Stream, run.ID); !exists(path) {
			m.partial = true
			v.fault(indexEqualsLog, position{file: path}, "the index has this run, but its log is missing")
		}
	}
	checks := []func(*sql.Tx) ([]string, error){checkSchema, checkIntegrity, checkSearch}
	if m.partial {
		v.note("the index was not compared with the log, which is damaged")
	} else {
		checks = append(checks, compareTables)
	}
	for i := 0; err == nil && i < len(checks); i++ {
		var problems []string
		problems, err = checks[i](m.tx)
		for _, problem := range problems {
			v.fault(indexEqualsLog, position{file: v.index()}, "%s", problem)
		}
	}
	if err != nil {
		v.fault(indexEqualsLog, position{file: v.index()}, "it cannot be read: %v", err)
	}
}

// checkSchema finds what commands need and the comparison does not: the caches' tables, and the indexes.
func checkSchema(tx *sql.Tx) ([]string, error) {
	return collect(tx, column[string], `SELECT 'it lacks the ' || type || ' ' || name
		FROM (SELECT type, name FROM main.sqlite_schema UNION SELECT 'table', 'search' EXCEPT SELECT type, name FROM live.sqlite_schema)`)
}

func checkIntegrity(tx *sql.Tx) ([]string, error) {
	problems, err := collect(tx, column[string], "PRAGMA live.integrity_check(10)")
	if len(problems) == 1 && problems[0] == "ok" {
		return nil, err
	}
	return problems, err
}

func compareTables(tx *sql.Tx) (problems []string, err error) {
	keys := [][2]string{{"runs", "id"}, {"spans", "first"}, {"rows", "sha"}, {"memories", "sha"}, {"edges", "child"}}
	sides := [][3]string{{"main", "live", "the index lacks or misstates"}, {"live", "main", "the log does not bear out"}}
	for _, key := range keys {
		for _, side := range sides {
			var count int
			var first sql.NullString
			query := fmt.Sprintf("SELECT count(*), min(%[2]s) FROM (SELECT * FROM %[3]s.%[1]s EXCEPT SELECT * FROM %[4]s.%[1]s)",
				key[0], key[1], side[0], side[1])
			if err := tx.QueryRow(query).Scan(&count, &first); err != nil {
				return problems, err
			}
			if count > 0 {
				problems = append(problems, fmt.Sprintf("%s %d of %s, the first with %s %s", side[2], count, key[0], key[1], first.String))
			}
		}
	}
	return problems, nil
}
