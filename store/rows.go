package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// The bits of rows.flags.
const (
	flagClosing = 1 << iota
	flagFailed
	flagSubagent
	flagErased
)

func flagsOf(record log.Record) (flags int) {
	for bit, set := range []bool{record.Row.Closing, record.Row.Failed, record.Row.Subagent, record.Erased} {
		if set {
			flags |= 1 << bit
		}
	}
	return flags
}

func unixMilli(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromUnixMilli(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

// RowInfo is what the index knows of a row. [Store.ReadRows] gets the rest.
type RowInfo struct {
	// N is the row's number, from 1, in order of ingest.
	N    int
	SHA  memory.SHA
	Role memory.Role
	Time time.Time
	// Chars is the length of its text.
	Chars                         int
	Session, Host, Branch, Source string
	Line                          int
	Closing, Failed, Subagent     bool

	run          string
	offset, size int64
}

// selectRows returns the rows, other than erased ones, that meet an SQL
// condition on the rows table, in order of ingest.
func (s *Store) selectRows(condition string, args ...any) ([]RowInfo, error) {
	var spanOf []int
	infos, err := collect(s.reads, func(rows *sql.Rows) (RowInfo, error) {
		var r RowInfo
		var n, span, ms, line, chars, flags int64
		var sha, role string
		err := rows.Scan(&n, &sha, &span, &role, &ms, &line, &chars, &flags, &r.offset, &r.size)
		r.N, r.SHA, r.Role, r.Time = int(n), memory.SHA(sha), memory.Role(role), fromUnixMilli(ms)
		r.Line, r.Chars = int(line), int(chars)
		r.Closing, r.Failed, r.Subagent = flags&flagClosing != 0, flags&flagFailed != 0, flags&flagSubagent != 0
		spanOf = append(spanOf, int(span))
		return r, err
	}, fmt.Sprintf("SELECT * FROM rows WHERE (%s) AND flags & %d = 0 ORDER BY n", condition, flagErased), args...)
	if err != nil || len(infos) == 0 {
		return infos, err
	}

	// Looking each span up once costs far less than a join, and shares its strings.
	spans, err := s.spansAt(slices.Compact(slices.Clone(spanOf)))
	if err != nil {
		return nil, err
	}
	for i := range infos {
		r := &infos[i]
		p, ok := spans[spanOf[i]]
		if !ok {
			return nil, fmt.Errorf("%w: index: row %d is in no span; run `mem rebuild`", ErrDamaged, r.N)
		}
		r.run, r.Session, r.Host, r.Branch, r.Source = p.run, p.session, p.host, p.branch, p.source
	}
	return infos, nil
}

// spansAt returns the spans that begin at the given rows, with only their places filled in.
func (s *Store) spansAt(firsts []int) (map[int]span, error) {
	spans, err := collect(s.reads, func(rows *sql.Rows) (sp span, err error) {
		err = rows.Scan(&sp.first, &sp.run, &sp.session, &sp.host, &sp.branch, &sp.source)
		return sp, err
	}, "SELECT first, run, session, host, branch, source FROM spans WHERE first IN (SELECT value FROM json_each(?))", jsonList(firsts))
	return lists.By(spans, func(sp span) int { return sp.first }), err
}

// RowsBetween returns the rows after number from and up to number to. Like the
// other lookups, it leaves out erased rows and keeps the order of ingest.
func (s *Store) RowsBetween(from, to int) ([]RowInfo, error) {
	return s.selectRows("n > ? AND n <= ?", from, to)
}

// FirstAfter returns the earliest time of a row that is later than t, or zero if there is none.
func (s *Store) FirstAfter(t time.Time) (time.Time, error) {
	var ms int64
	err := s.reads.QueryRow(`SELECT coalesce(min(time), 0) FROM spans INDEXED BY spans_by_end CROSS JOIN rows ON n BETWEEN first AND last
		WHERE ended > ?1 AND time > ?1`, t.UnixMilli()).Scan(&ms)
	return fromUnixMilli(ms), indexError(err)
}

// RowsBySHA returns those of the named rows that are stored.
func (s *Store) RowsBySHA(shas []memory.SHA) ([]RowInfo, error) {
	return s.selectRows("sha IN (SELECT value FROM json_each(?))", jsonList(shas))
}

// RowsOfSession returns the rows of a session.
func (s *Store) RowsOfSession(session string) ([]RowInfo, error) {
	return s.selectRows("n IN (SELECT n FROM spans JOIN rows ON n BETWEEN first AND last WHERE session = ?)", session)
}

// KnownRows returns those of the named rows that were ever stored, erased or not.
func (s *Store) KnownRows(shas []memory.SHA) ([]memory.SHA, error) {
	return collect(s.reads, column[memory.SHA], "SELECT sha FROM rows WHERE sha IN (SELECT value FROM json_each(?))", jsonList(shas))
}

// ReadRows reads rows from the log, in the order given.
func (s *Store) ReadRows(infos []RowInfo) ([]memory.Row, error) {
	lines := lineReader{layout: s.layout}
	defer lines.close()
	rows := make([]memory.Row, len(infos))
	for i, info := range infos {
		record, err := lines.read(log.Evidence, info.run, info.offset, info.size)
		if err != nil {
			return nil, err
		}
		if record.Row == nil || record.Row.SHA != info.SHA {
			return nil, damaged(s.run(log.Evidence, info.run), errors.New("it lacks row "+info.SHA.Short()))
		}
		rows[i] = *record.Row
	}
	return rows, nil
}

// Counts are the sizes of a project's evidence.
type Counts struct {
	Rows     int `json:"rows"`
	Sessions int `json:"sessions"`
	Sources  int `json:"sources"`
}

// Counts returns how much evidence is stored.
func (s *Store) Counts() (Counts, error) {
	var c Counts
	// An erased row has neither a source nor a session.
	err := s.reads.QueryRow(`SELECT coalesce(sum(last - first + 1), 0), count(DISTINCT nullif(session, '')),
		count(DISTINCT nullif(source, '')) FROM spans WHERE source != '' OR session != ''`).Scan(&c.Rows, &c.Sessions, &c.Sources)
	return c, indexError(err)
}
