package store

import (
	"cmp"
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mem-engine/mem/log"
)

// indexVersion is the schema's, in PRAGMA user_version. An older index is rebuilt.
const indexVersion = 1

//go:embed schema.sql
var schema string

var errNoIndex = errors.New("the index is missing or unusable")

// dsn builds a connection string. The path is escaped, or a # in it would name another file.
func dsn(path, options string) string {
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String()
}

// connect opens both handles of an existing index. The caller holds the store lock.
func (s *Store) connect() error {
	s.mayWrite.Store(false)
	if !exists(s.index()) {
		return errNoIndex
	}
	common := "mode=rw"
	var err error
	if s.readOnly != nil {
		if common, s.still, err = s.readingOptions(); err != nil {
			return err
		}
	}
	common += "&_busy_timeout=30000"
	// A reader seldom wants a page twice, and to read it again costs less than fresh memory does.
	if s.reads, err = sql.Open(driverName, dsn(s.index(), common+"&_query_only=on&_cache_size=-256")); err != nil {
		return err
	}
	// A deferred transaction that reads and then writes fails at once when
	// another process writes, whatever the timeout; an immediate one waits.
	s.db, err = sql.Open(driverName, dsn(s.index(), common+"&_txlock=immediate&_synchronous=FULL&_cache_size=-32000"))
	if err == nil {
		s.db.SetMaxOpenConns(1)
		s.reads.SetMaxIdleConns(8)
		err = s.checkUsable(s.reads, "main")
	}
	if err != nil {
		return errors.Join(err, s.disconnect())
	}
	return nil
}

func (s *Store) disconnect() error {
	defer s.still.Unlock()
	var errs []error
	for _, db := range []*sql.DB{s.reads, s.db} {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	return errors.Join(errs...)
}

// querier is a database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// checkUsable gives errNoIndex unless the attached database of that name can serve as the index.
func (l layout) checkUsable(db querier, name string) error {
	if err := checkVersion(db, name); err != nil {
		return err
	}
	if l.isForeign(db, name) {
		return fmt.Errorf("%w (it is another store's)", errNoIndex)
	}
	return cmp.Or(l.checkMadeAfter(db, name, log.Forgotten, errBeforeErasure), l.checkMadeAfter(db, name, log.History, errBeforeFold))
}

// isForeign reports whether the index and the logs both have runs, and none in
// common. An index that shares any is this store's, and a witness of what the logs have lost.
func (l layout) isForeign(db querier, name string) bool {
	hasLog := func(run Run) bool { return exists(l.run(run.Stream, run.ID)) }
	// Trouble in reading the runs is for whoever needs them to report.
	if first, err := collect(db, scanRun, "SELECT * FROM "+name+".runs LIMIT 1"); err != nil || len(first) == 0 || hasLog(first[0]) {
		return false
	}
	runs, err := collect(db, scanRun, "SELECT * FROM "+name+".runs")
	streams, _ := l.streams()
	return err == nil && !slices.ContainsFunc(runs, hasLog) && slices.ContainsFunc(streams, func(stream string) bool {
		ids, _ := log.Runs(l.stream(stream))
		return len(ids) > 0
	})
}

// checkVersion makes sure that the attached database of that name is an index of today's schema.
func checkVersion(db querier, name string) error {
	var version int
	err := db.QueryRow("PRAGMA " + name + ".user_version").Scan(&version)
	if err == nil && version == indexVersion {
		// This reads the schema, and so finds more kinds of damage.
		err = db.QueryRow("SELECT count(*) FROM " + name + ".runs WHERE id = ''").Scan(new(int))
	}
	switch {
	case isCorrupt(err):
		return fmt.Errorf("%w (%w)", errNoIndex, err)
	case err != nil:
		return err
	case version > indexVersion:
		return fmt.Errorf("index version %d: %w; upgrade mem", version, log.ErrNewerFormat)
	case version < indexVersion:
		return fmt.Errorf("%w (it is of version %d)", errNoIndex, version)
	}
	return nil
}

// transact runs fn in a transaction, which is committed unless fn fails.
func transact(db *sql.DB, fn func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	// A panic must free the write lock too. After an error SQLite has often rolled back already.
	defer func() { _ = tx.Rollback() }()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// collect runs a query and scans each of its rows.
func collect[T any](db querier, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, indexError(err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, indexError(err)
		}
		if len(all) == cap(all) {
			all = slices.Grow(all, len(all)) // doubling leaves less garbage than append's smaller steps
		}
		all = append(all, item)
	}
	return all, indexError(rows.Err())
}

// column scans a row of one column.
func column[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// jsonList encodes a list of any length as one parameter, for json_each.
func jsonList[T ~string | int | int64 | []string | []int64](values []T) string {
	var list strings.Builder
	_ = json.NewEncoder(&list).Encode(values) // strings and numbers cannot fail
	return list.String()
}

// IndexDamaged reports whether err comes from a damaged index, which [Rebuild] cures.
func IndexDamaged(err error) bool { return isCorrupt(err) }

// indexError adds the way out to an error that comes from a damaged index.
func indexError(err error) error {
	if isCorrupt(err) {
		return fmt.Errorf("%w: index: %w; run `mem rebuild`", ErrDamaged, err)
	}
	return err
}

func nullable[T ~string](s T) sql.NullString {
	return sql.NullString{String: string(s), Valid: s != ""}
}
