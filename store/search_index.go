package store

import (
	"bytes"
	"database/sql"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// searchSchema is the full-text index. It keeps no text, and a document's id is its row's [search.Key].
const searchSchema = `CREATE VIRTUAL TABLE search USING fts4(content="", terms);`

// document is a row as search knows it.
type document struct {
	n     int
	role  memory.Role
	terms string
}

// searchTerms returns the terms of each record. It reads only their rows, so it can
// run while they are logged, and outside the index's transaction.
func searchTerms(records []log.Record) []string {
	all := make([]string, len(records))
	var buf []byte
	for i := range records {
		if row := records[i].Row; row != nil {
			buf = search.AppendTerms(buf[:0], row.Text)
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
		if _, err := insert.Exec(int64(search.KeyOf(int64(d.n), d.role, strings.Count(d.terms, " "))), d.terms); err != nil {
			return err
		}
	}
	return nil
}

// searchIndex is the full-text index as far as row number last. Other processes
// may add rows during a search.
type searchIndex struct {
	db   querier
	last int
}

// Last implements [search.Index].
func (x searchIndex) Last() int64 { return int64(x.last) }

// Match implements [search.Index]. Terms are never syntax: see package search.
func (x searchIndex) Match(terms []string) ([]search.Key, error) {
	keys, err := numbers[search.Key](x.db, "SELECT group_concat(docid) FROM search WHERE search MATCH ?", strings.Join(terms, " "))
	return slices.DeleteFunc(keys, func(key search.Key) bool { return key.Row() < 1 || key.Row() > x.Last() }), err
}

// numbers runs a query for one group_concat of integers. That crosses from
// SQLite to Go once, where a row for each would cost ten times as much.
func numbers[T ~int64](db querier, query string, args ...any) ([]T, error) {
	var list []byte
	if err := db.QueryRow(query, args...).Scan(&list); err != nil || len(list) == 0 {
		return nil, indexError(err)
	}
	all := make([]T, 1, bytes.Count(list, []byte(","))+1)
	for _, c := range list {
		if c == ',' {
			all = append(all, 0)
		} else {
			all[len(all)-1] = all[len(all)-1]*10 + T(c-'0')
		}
	}
	return all, nil
}

// checkSearch returns what is wrong with the full-text index of the database attached as "live".
func checkSearch(tx *sql.Tx) ([]string, error) {
	return collect(tx, column[string], `
		SELECT 'search lacks row ' || n FROM (SELECT n FROM live.rows EXCEPT SELECT docid >> 8 AS n FROM live.search_docsize)
		UNION ALL
		SELECT 'search has a row ' || n || ' that is not stored'
		FROM (SELECT docid >> 8 AS n FROM live.search_docsize EXCEPT SELECT n FROM live.rows)
		LIMIT 10`)
}
