package transcript

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// splitSession splits a path of the form "FILE#SESSION", which names one session
// of a database. A file whose own name looks like that is not split.
func splitSession(path string) (file, session string) {
	i := strings.LastIndexByte(path, '#')
	if i < 0 || strings.ContainsRune(path[i:], filepath.Separator) {
		return path, ""
	}
	if _, err := os.Lstat(path); err == nil {
		return path, ""
	}
	return path[:i], path[i+1:]
}

// database is opencode's SQLite file, which holds the sessions of every project.
//
// This package does not import a driver, so that it needs no cgo. The one that
// the store registers is used.
type database struct{ db *sql.DB }

// openDatabase opens a database so that neither it nor its folder changes. A
// plain read-only connection would make and write the write-ahead log's side files.
func openDatabase(path string) (database, error) {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return database{}, withoutPath(err)
	}
	options := "immutable=1"
	if wal, err := os.Stat(path + "-wal"); err == nil && wal.Mode().IsRegular() && wal.Size() > 0 {
		options = "readonly_shm=1"
		if _, err := os.Stat(path + "-shm"); err != nil {
			options = "vfs=unix-none&_locking_mode=EXCLUSIVE" // keeps the log's index in memory
		}
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: "mode=ro&" + options}
	db, err := sql.Open("sqlite3", address.String())
	if err != nil {
		return database{}, fmt.Errorf("this program was built without SQLite: %w", err)
	}
	db.SetMaxOpenConns(1)
	var tables int
	err = db.QueryRow(`SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name IN ('session', 'message', 'part')`).Scan(&tables)
	if err == nil && tables < 3 {
		err = unknown("a SQLite database that is not opencode's")
	}
	if err != nil {
		return database{}, errors.Join(err, db.Close())
	}
	return database{db}, nil
}

func (d database) Close() error { return d.db.Close() }

// dbSession is a row of the session table.
type dbSession struct {
	id, dir  string
	subagent bool
}

// sessions lists the session with the given id, or all if it is empty.
func (d database) sessions(ctx context.Context, id string) ([]dbSession, error) {
	rows, err := d.db.QueryContext(ctx, `SELECT id, coalesce(directory, ''), coalesce(parent_id, '') != ''
		FROM session WHERE ?1 IN ('', id) ORDER BY id`, id)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []dbSession
	for rows.Next() {
		var s dbSession
		if err := rows.Scan(&s.id, &s.dir, &s.subagent); err != nil {
			return nil, err
		}
		list = append(list, s)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	if id != "" && len(list) == 0 {
		return nil, fmt.Errorf("the database has no session %q", id)
	}
	return list, nil
}

// readDatabase reads the session that the builder's source names, or all of them.
func readDatabase(ctx context.Context, b *builder) error {
	path, id := splitSession(b.next.Source)
	d, err := openDatabase(path)
	if err != nil {
		return err
	}
	defer d.Close()
	sessions, err := d.sessions(ctx, id)
	b.header.Format = FormatOpencode
	switch {
	case err != nil:
		return err
	case len(sessions) == 1:
		return d.read(ctx, sessions[0], b)
	case b.headOnly:
		return nil
	case b.whole != nil:
		return fmt.Errorf("the database has %d sessions; name one as FILE#SESSION", len(sessions))
	}
	for _, session := range sessions {
		one := newBuilder(b.next.Source)
		one.header.Format, one.skips = FormatOpencode, b.skips
		if err := d.read(ctx, session, one); err != nil {
			return err
		}
		if b.held += one.held; b.done() {
			break
		}
		b.rows, b.skips = append(b.rows, one.file().Rows...), one.skips
	}
	return nil
}

// read reads one session. A row's line is its message's number in the session.
func (d database) read(ctx context.Context, session dbSession, b *builder) error {
	b.setSession(session.id)
	b.setDir(session.dir)
	if b.next.Subagent = session.subagent; b.headOnly {
		return nil
	}
	// Each message comes laid out as in an export.
	rows, err := d.db.QueryContext(ctx, `
		SELECT '{"info":' || coalesce(m.data, 'null') || ',"parts":[' || coalesce(
			(SELECT group_concat(p.data, ',' ORDER BY p.id) FROM part p WHERE p.message_id = m.id), '') || ']}', m.id
		FROM message m WHERE m.session_id = ? ORDER BY m.time_created, m.id`, session.id)
	if err != nil {
		return err
	}
	defer rows.Close()
	var parser jsonscan.Parser
	for number := 1; rows.Next(); number++ {
		var data sql.RawBytes
		var id string
		if err := rows.Scan(&data, &id); err != nil {
			return err
		}
		message, err := parser.Parse(data)
		if err != nil {
			b.skip(number, err.Error())
			continue
		}
		(&opencode{b: b}).message(message, id, func(jsonscan.Value) int { return number })
	}
	return rows.Err()
}

// Heads is like [Head], but gives a header for each session of a database. One
// of them is read by the path "FILE#SESSION".
func Heads(path string) ([]Header, error) {
	if !isDatabase(path) {
		header, err := Head(path)
		if err != nil {
			return nil, err
		}
		return []Header{header}, nil
	}
	d, err := openDatabase(path)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	sessions, err := d.sessions(context.Background(), "")
	headers := make([]Header, len(sessions))
	for i, session := range sessions {
		headers[i] = Header{Format: FormatOpencode, Session: field(session.id), Dir: field(session.dir)}
	}
	return headers, err
}

func isDatabase(path string) bool {
	start, _ := readStart(path) // whoever reads the file next reports the failure
	return strings.HasPrefix(start, sqliteMagic)
}
