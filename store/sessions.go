package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/mem-engine/mem/internal/clock"
	"github.com/mem-engine/mem/memory"
)

// Session is one conversation with an agent, together with its subagents'.
type Session struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	// Branches are those that it worked on, the last one first.
	Branches []string  `json:"branches"`
	Started  time.Time `json:"started,omitzero"`
	Ended    time.Time `json:"ended,omitzero"`
	Rows     int       `json:"rows"`
	// Source is the file that its earliest rows were read from.
	Source string `json:"source"`
}

// Sessions returns all sessions, the one that ended last first. A date in the
// future says nothing, so a session that has no other comes after the rest.
func (s *Store) Sessions() ([]Session, error) { return s.sessions(-1) }

// RecentSessions returns the first of what [Store.Sessions] does, in a time that
// does not grow with the store. Only their latest rows are sure to be counted.
func (s *Store) RecentSessions() ([]Session, error) { return s.sessions(100) }

// sessions gathers the newest spans, or with a negative limit all of them.
func (s *Store) sessions(limit int) ([]Session, error) {
	horizon := clock.Horizon()
	spans, err := s.newestSpans("ended <= ?", horizon, limit)
	ahead, aheadErr := s.newestSpans("ended > ?", horizon, limit)
	for _, span := range ahead {
		at := len(spans)
		if span.Started.Before(horizon) {
			span.Ended = span.Started
			at = sort.Search(len(spans), func(i int) bool { return spans[i].Ended.Before(span.Ended) || spans[i].Ended.After(horizon) })
		}
		spans = slices.Insert(spans, at, span)
	}

	sessions, place := []Session{}, map[string]int{}
	for _, span := range spans {
		i, ok := place[span.ID]
		if !ok {
			i, place[span.ID] = len(sessions), len(sessions)
			sessions = append(sessions, Session{ID: span.ID, Host: span.Host, Branches: []string{}, Ended: span.Ended})
		}
		session := &sessions[i]
		session.Rows += span.Rows
		if branch := span.Branches[0]; branch != "" && !slices.Contains(session.Branches, branch) {
			session.Branches = append(session.Branches, branch)
		}
		if session.Started.IsZero() || !span.Started.IsZero() && span.Started.Before(session.Started) {
			session.Started, session.Source = span.Started, span.Source
		}
	}
	return sessions, errors.Join(err, aheadErr)
}

// newestSpans returns, each as a session, the spans that meet an SQL condition on a time.
func (s *Store) newestSpans(condition string, t time.Time, limit int) ([]Session, error) {
	return collect(s.reads, func(rows *sql.Rows) (Session, error) {
		span := Session{Branches: []string{""}}
		var started, ended int64
		err := rows.Scan(&span.ID, &span.Host, &span.Branches[0], &span.Source, &started, &ended, &span.Rows)
		span.Started, span.Ended = fromUnixMilli(started), fromUnixMilli(ended)
		return span, err
	}, `SELECT session, host, branch, source, started, ended, last - first + 1 FROM spans INDEXED BY spans_by_end
		WHERE session != '' AND `+condition+` ORDER BY ended DESC, first DESC LIMIT ?`, t.UnixMilli(), limit)
}

// SessionID returns the id of the session that has that id, or else of the only
// one whose id starts so. If there is none, the error is [ErrNotFound].
func (s *Store) SessionID(prefix string) (string, error) {
	ids, err := collect(s.reads, column[string],
		"SELECT DISTINCT session FROM spans WHERE session != '' AND substr(session, 1, length(?1)) = ?1 ORDER BY session LIMIT 2", prefix)
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("session %q: %w; `mem sessions` lists them", prefix, ErrNotFound)
	case len(ids) > 1 && ids[0] != prefix:
		return "", fmt.Errorf("session %q could be %q or %q; give more of its id", prefix, ids[0], ids[1])
	}
	return ids[0], nil
}

// Requests returns the first few things that the user asked for in a session:
// their own messages, and plans that they approved.
func (s *Store) Requests(session string, limit int) ([]RowInfo, error) {
	const spare = 20 // for those that are disowned
	requests, err := s.Standing(s.selectRows(`n IN (SELECT n FROM spans JOIN rows ON n BETWEEN first AND last
		WHERE session = ? AND role IN (?, ?) ORDER BY first, n LIMIT ?)`, session, memory.RoleUser, memory.RolePlan, limit+spare))
	return requests[:min(len(requests), limit)], err
}

// Branches returns the branch that each of the named rows was written on.
func (s *Store) Branches(shas []memory.SHA) (map[memory.SHA]string, error) {
	branches := make(map[memory.SHA]string, len(shas))
	_, err := collect(s.reads, func(rows *sql.Rows) (struct{}, error) {
		var sha, branch string
		err := rows.Scan(&sha, &branch)
		branches[memory.SHA(sha)] = branch
		return struct{}{}, err
	}, "SELECT sha, branch FROM rows JOIN spans ON first = span WHERE sha IN (SELECT value FROM json_each(?))", jsonList(shas))
	return branches, err
}
