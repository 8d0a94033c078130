package transcript

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/errs"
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

// Database describes a SQLite file in which a host keeps the sessions of every project.
type Database struct {
	// Sessions selects the id, the working folder and whether it is a subagent's,
	// of the session with the id ?1, or of all if that is empty.
	Sessions string
	// Messages selects a record for each message of the session ?1, in order, for the
	// format's reader. A message's number stands for its line.
	Messages string
	// Version selects the size of the session ?1, and its last change in milliseconds since 1970.
	Version string
}

// database is an open [Database]. This package does not import a driver, so that
// it needs no cgo. The one that the store registers is used.
type database struct {
	*sql.DB
	format *Format
}

func isDatabase(path string) bool {
	start, _ := readStart(path) // whoever reads the file next reports the failure
	return strings.HasPrefix(start, sqliteMagic)
}

// openDatabase opens a database so that neither it nor its folder changes. A
// plain read-only connection would make and write the write-ahead log's side files.
func (fs Formats) openDatabase(path string) (database, error) {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return database{}, errs.WithoutPath(err)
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
	if _, err := db.Exec(`SELECT 1 FROM sqlite_master`); err != nil {
		return database{}, errors.Join(err, db.Close())
	}
	// A database is a host's if it has all that the host's queries name.
	for _, f := range fs.Hosts {
		if f.Database != nil && answers(db, f.Database.Sessions) && answers(db, f.Database.Messages) {
			return database{db, f}, nil
		}
	}
	return database{}, errors.Join(unknown("a SQLite database that holds no agent's sessions"), db.Close())
}

func answers(db *sql.DB, query string) bool {
	statement, err := db.Prepare(query)
	return err == nil && statement.Close() == nil
}

// dbSession is a row of the session table.
type dbSession struct {
	id, dir  string
	subagent bool
}

// sessions lists the session with the given id, or all if it is empty.
func (d database) sessions(ctx context.Context, id string) ([]dbSession, error) {
	rows, err := d.QueryContext(ctx, d.format.Database.Sessions, id)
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
func readDatabase(ctx context.Context, b *Builder) error {
	path, id := splitSession(b.Next.Source)
	d, err := b.formats.openDatabase(path)
	if err != nil {
		return err
	}
	defer d.Close()
	sessions, err := d.sessions(ctx, id)
	b.Header.Format = d.format.Name
	switch {
	case err != nil:
		return err
	case len(sessions) == 1:
		return d.read(ctx, sessions[0], b)
	case b.Whole != nil:
		return fmt.Errorf("the database has %d sessions; name one as FILE#SESSION", len(sessions))
	}
	for _, session := range sessions {
		one := b.formats.newBuilder(b.Next.Source)
		one.Header.Format, one.skips = d.format.Name, b.skips
		if err := d.read(ctx, session, one); err != nil {
			return err
		}
		if b.held += one.held; b.Done() {
			break
		}
		b.rows, b.skips = append(b.rows, one.file().Rows...), one.skips
		maps.Copy(b.sessions, one.sessions)
		maps.Copy(b.origins, one.origins)
		b.Pass(one.latest, 0)
	}
	return nil
}

// read reads one session.
func (d database) read(ctx context.Context, session dbSession, b *Builder) error {
	b.SetSession(session.id)
	b.SetDir(session.dir)
	reader := d.format.NewReader(b)
	b.Next.Subagent = session.subagent
	rows, err := d.QueryContext(ctx, d.format.Database.Messages, session.id)
	if err != nil {
		return err
	}
	defer rows.Close()
	var parser jsonscan.Parser
	for number := 1; rows.Next(); number++ {
		var data sql.RawBytes
		if err := rows.Scan(&data); err != nil {
			return err
		}
		message, err := parser.Parse(data)
		if err != nil {
			b.Skip(number, err.Error())
			continue
		}
		reader.Read(&Record{Value: message, Line: number, counted: len(data)})
	}
	reader.End()
	return rows.Err()
}

func (fs Formats) databaseHeads(path string) ([]Header, error) {
	d, err := fs.openDatabase(path)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	sessions, err := d.sessions(context.Background(), "")
	headers := make([]Header, len(sessions))
	for i, session := range sessions {
		id := Field(session.id)
		headers[i] = Header{Format: d.format.Name, Session: id, Path: path + "#" + id, Dir: Field(session.dir)}
	}
	return headers, err
}
