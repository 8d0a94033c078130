package store

import (
	"database/sql"

	"github.com/mem-engine/mem/internal/terms"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// searchSchema is the full-text index. It keeps no text, and a document's id is its row's number.
const searchSchema = `CREATE VIRTUAL TABLE search USING fts4(content="", terms);`

// document is a row as search knows it.
type document struct {
	n     int
	role  memory.Role
	terms string
}

// searchTerms returns the terms of each record. It runs outside the index's
// transaction, so that tokenizing and SQLite each have a core.
func searchTerms(records []log.Record) []string {
	all := make([]string, len(records))
	var buf []byte
	for i, record := range records {
		if record.Row != nil {
			buf = terms.Index(buf[:0], record.Row.Text)
			all[i] = string(buf)
		}
	}
	return all
}

func insertDocuments(tx *sql.Tx, documents []document) error {
	if len(documents) == 0 {
		return nil
	}
	insert, err := tx.Prepare("INSERT INTO search (docid, terms) VALUES (?, ?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, d := range documents {
		if _, err := insert.Exec(int64(d.n), d.terms); err != nil {
			return err
		}
	}
	return nil
}

// checkSearch returns what is wrong with the full-text index of the database attached as "live".
func checkSearch(tx *sql.Tx) ([]string, error) {
	return collect(tx, column[string], `
		SELECT 'search lacks row ' || n FROM (SELECT n FROM live.rows EXCEPT SELECT docid FROM live.search_docsize)
		UNION ALL
		SELECT 'search has a row ' || docid || ' that is not stored'
		FROM (SELECT docid FROM live.search_docsize EXCEPT SELECT n FROM live.rows)
		LIMIT 10`)
}
