package store

import (
	"database/sql"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
)

// FileMark remembers that a file was read, so that it need not be read again
// until it changes. Marks and tallies are caches: a rebuild drops them.
type FileMark struct {
	Path string
	// Stamp changes whenever the file does.
	Stamp string
	// Outcome is what the reader wants to be told again.
	Outcome []byte
}

// FileMarks returns all marks, by path.
func (s *Store) FileMarks() (map[string]FileMark, error) {
	list, err := collect(s.reads, func(rows *sql.Rows) (m FileMark, err error) {
		err = rows.Scan(&m.Path, &m.Stamp, &m.Outcome)
		return m, err
	}, "SELECT path, stamp, outcome FROM files")
	return lists.By(list, func(m FileMark) string { return m.Path }), err
}

// MarkFiles saves marks. The rows of their files must be committed already.
func (s *Store) MarkFiles(marks []FileMark) error {
	if len(marks) == 0 {
		return nil
	}
	return s.write(func(tx *sql.Tx) error {
		for _, m := range marks {
			if _, err := tx.Exec("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", m.Path, m.Stamp, m.Outcome); err != nil {
				return err
			}
		}
		return nil
	})
}

// Tally returns the embedded client's tally as a run left it, or nil if that is not kept.
func (s *Store) Tally(run Run) ([]byte, error) {
	var tally []byte
	err := s.reads.QueryRow("SELECT tally FROM tallies WHERE query_id = ? AND run = ?", run.QueryID, run.ID).Scan(&tally)
	return tally, indexError(errs.Except(err, sql.ErrNoRows))
}

// SaveTally keeps a run's tally, in place of the last one of its query.
func (s *Store) SaveTally(run Run, tally []byte) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT INTO tallies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET run = ?2, tally = ?3", run.QueryID, run.ID, tally)
		return err
	})
}
