package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Run is what the index knows of a run. [Store.Records] has the rest.
type Run struct {
	ID, Stream  string
	Level       memory.Level
	QueryID     string
	QuestionSum memory.SHA
	Engine      string
	Key         memory.SHA
	// Position is the last row of the run's set; for an ingest, the last row stored.
	Position int
	// Memory is the run's latest memory.
	Memory memory.SHA
	Turns  int
	// Reason is empty while the run is open.
	Reason log.Reason
	Usage  memory.Usage

	// erased runs are void: nothing starts from them, and [Store.Runs] leaves them out.
	erased bool
	cursor log.Cursor
}

// absorb brings the run up to date with its next record.
func (r *Run) absorb(record log.Record) {
	switch {
	case record.Run != nil:
		h := record.Run
		*r = Run{ID: h.ID, Stream: h.Stream, Level: h.Level, QueryID: h.QueryID, QuestionSum: h.QuestionSum,
			Engine: h.Engine, Key: h.Key, Position: h.Rows.To, Memory: h.Start, erased: record.Erased}
	case record.Turn != nil:
		r.Turns, r.Memory, r.Usage = record.Turn.Number, record.Turn.Memory, r.Usage.Add(record.Turn.Usage)
	case record.End != nil:
		r.Reason, r.Usage = record.End.Reason, r.Usage.Add(record.End.Usage)
		if record.End.Memory != "" {
			r.Memory = record.End.Memory
		}
	}
}

func saveRun(tx *sql.Tx, r Run) error {
	_, err := tx.Exec("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		r.ID, r.Stream, r.Level, nullable(r.QueryID), r.QuestionSum, r.Engine, r.Key, r.erased,
		r.Position, r.Memory, r.Turns, r.Reason, r.Usage.Calls, r.Usage.InputTokens, r.Usage.OutputTokens,
		r.cursor.Offset, r.cursor.Lines, r.cursor.Sum)
	return err
}

func scanRun(rows *sql.Rows) (Run, error) {
	var r Run
	var queryID sql.NullString
	err := rows.Scan(&r.ID, &r.Stream, &r.Level, &queryID, &r.QuestionSum, &r.Engine, &r.Key, &r.erased,
		&r.Position, &r.Memory, &r.Turns, &r.Reason, &r.Usage.Calls, &r.Usage.InputTokens, &r.Usage.OutputTokens,
		&r.cursor.Offset, &r.cursor.Lines, &r.cursor.Sum)
	r.QueryID = queryID.String
	return r, err
}

// oneRun returns the newest run that meets an SQL condition, or the zero Run if there is none.
func oneRun(db querier, condition string, args ...any) (Run, error) {
	runs, err := collect(db, scanRun, "SELECT * FROM runs WHERE "+condition+" ORDER BY id DESC LIMIT 1", args...)
	if len(runs) == 0 || err != nil {
		return Run{}, err
	}
	return runs[0], nil
}

// RunFilter chooses runs. A zero field chooses any, but Stream is required.
type RunFilter struct {
	Stream      string
	QueryID     string
	QuestionSum memory.SHA
	Key         memory.SHA
	// Done chooses only the runs that have a result.
	Done bool
}

func (f RunFilter) where() (condition string, args []any) {
	condition, args = "stream = ? AND NOT erased", []any{f.Stream}
	for _, field := range [][2]string{{"query_id", f.QueryID}, {"question_sum", string(f.QuestionSum)}, {"key", string(f.Key)}} {
		if field[1] != "" {
			condition, args = condition+" AND "+field[0]+" = ?", append(args, field[1])
		}
	}
	if f.Done {
		condition, args = condition+" AND reason IN (?, ?)", append(args, log.Completed, log.ExitGate)
	}
	return condition, args
}

// Runs returns the chosen runs, oldest first.
func (s *Store) Runs(filter RunFilter) ([]Run, error) {
	condition, args := filter.where()
	return collect(s.reads, scanRun, "SELECT * FROM runs WHERE "+condition+" ORDER BY id", args...)
}

// LastRun returns the newest of the chosen runs, or the zero Run if there is none.
func (s *Store) LastRun(filter RunFilter) (Run, error) {
	condition, args := filter.where()
	return oneRun(s.reads, condition, args...)
}

// Usage returns what all the project's runs have spent.
func (s *Store) Usage() (memory.Usage, error) {
	var u memory.Usage
	err := s.reads.QueryRow(`SELECT coalesce(sum(calls), 0), coalesce(sum(input_tokens), 0),
		coalesce(sum(output_tokens), 0) FROM runs`).Scan(&u.Calls, &u.InputTokens, &u.OutputTokens)
	return u, indexError(err)
}

// LogPath returns the file that holds a run.
func (s *Store) LogPath(run Run) string { return s.run(run.Stream, run.ID) }

// Records reads a run from its log. The first record is its [log.Run].
func (s *Store) Records(run Run) ([]log.Record, error) {
	var records []log.Record
	for record, err := range s.records(run) {
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// Header reads only the first record of a run.
func (s *Store) Header(run Run) (header log.Run, err error) {
	for record, readErr := range s.records(run) {
		if err = readErr; err == nil {
			header = *record.Run
		}
		break
	}
	return header, err
}

// records yields a run's records, beginning with its [log.Run], and ends at the first error.
func (s *Store) records(run Run) iter.Seq2[log.Record, error] {
	return func(yield func(log.Record, error) bool) {
		f, err := os.Open(s.LogPath(run))
		if err != nil {
			yield(log.Record{}, damaged(s.LogPath(run), err))
			return
		}
		defer f.Close()
		reader := log.NewReader(f, log.Cursor{})
		for line := 1; line == 1 || reader.Cursor().Offset < run.cursor.Offset; line++ {
			record, err := reader.Next()
			if errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			} else if err == nil && line == 1 && record.Run == nil {
				err = errors.New("it does not start with a run")
			}
			if err != nil {
				err = damaged(fmt.Sprintf("%s:%d", f.Name(), line), err)
			}
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

func damaged(place string, err error) error {
	return fmt.Errorf("%w: %s: %w; run `mem verify`", ErrDamaged, place, err)
}
