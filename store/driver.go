//go:build cgo

package store

import (
	"database/sql"
	"errors"
	"strings"

	"github.com/mattn/go-sqlite3"
)

const driverName = "mem-sqlite3"

func init() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		// On macOS a plain fsync stops at the drive's cache.
		_, err := conn.Exec("PRAGMA fullfsync = on", nil)
		return err
	}})
}

func errNoDriver() error { return nil }

// cannotJoin reports whether err says that a WAL cannot be read without writing.
func cannotJoin(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && (failure.Code == sqlite3.ErrCantOpen || failure.Code == sqlite3.ErrReadonly)
}

// isCorrupt reports whether err says that a file is not a whole index.
func isCorrupt(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && (failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB ||
		strings.HasPrefix(failure.Error(), "no such table"))
}
