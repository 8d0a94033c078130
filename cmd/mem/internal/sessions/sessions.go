// Package sessions lists a project's sessions, and says where one left off. It
// needs only the store, so it works after a host has deleted the transcript.
package sessions

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/hosts"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// ErrNone says that a project has no session.
var ErrNone = errors.New("no session has been read yet")

// Session is a session with a line that tells it from the others.
type Session struct {
	store.Session
	// Title is the start of the user's first request of any substance.
	Title string `json:"title"`
}

// Branch returns the branch that the session ended on, if it is known.
func (s Session) Branch() string {
	if len(s.Branches) == 0 {
		return ""
	}
	return s.Branches[0]
}

// List returns the latest sessions, newest first, and how many there are in all.
// A branch chooses those that worked on it, and a limit of 0 is none.
func List(st *store.Store, branch string, limit int) (list []Session, total int, err error) {
	all, err := st.Sessions()
	if err != nil {
		return nil, 0, err
	}
	if branch != "" {
		all = slices.DeleteFunc(all, func(s store.Session) bool { return !slices.Contains(s.Branches, branch) })
	}
	if total = len(all); limit > 0 {
		all = all[:min(total, limit)]
	}
	list = make([]Session, len(all))
	for i, session := range all {
		if list[i], err = titled(st, session); err != nil {
			return nil, 0, err
		}
	}
	return list, total, nil
}

// Latest returns the latest session on a branch, or failing that on any, other
// than the one with the id own. Its time does not grow with the store.
func Latest(st *store.Store, branch, own string) (Session, error) {
	recent, err := st.RecentSessions()
	if err != nil {
		return Session{}, err
	}
	recent = slices.DeleteFunc(recent, func(s store.Session) bool { return s.ID == own })
	// One in which the user said nothing is a subagent's, or was only opened.
	const tries = 10
	for _, candidate := range branchFirst(recent, branch)[:min(len(recent), tries)] {
		if session, err := titled(st, candidate); err != nil || session.Title != "" {
			return session, err
		}
	}
	return Session{}, ErrNone
}

// branchFirst moves to the front the sessions that worked on a branch, and with
// them those whose host does not record branches.
func branchFirst(sessions []store.Session, branch string) []store.Session {
	var here, elsewhere []store.Session
	for _, s := range sessions {
		if branch == "" || len(s.Branches) == 0 || slices.Contains(s.Branches, branch) {
			here = append(here, s)
		} else {
			elsewhere = append(elsewhere, s)
		}
	}
	return append(here, elsewhere...)
}

// find returns the session that has the id, or whose id starts so.
func find(all []store.Session, id string) (store.Session, error) {
	if i := slices.IndexFunc(all, func(s store.Session) bool { return s.ID == id }); i >= 0 {
		return all[i], nil
	}
	all = slices.DeleteFunc(slices.Clone(all), func(s store.Session) bool { return !strings.HasPrefix(s.ID, id) })
	switch len(all) {
	case 0:
		return store.Session{}, fmt.Errorf("session %q: %w; `mem sessions` lists them", id, store.ErrNotFound)
	case 1:
		return all[0], nil
	}
	return store.Session{}, fmt.Errorf("%q is the start of %d sessions' ids, such as %s and %s", id, len(all), all[0].ID, all[1].ID)
}

func titled(st *store.Store, session store.Session) (Session, error) {
	const candidates, substance, longest = 6, 20, 100
	requests, err := st.Requests(session.ID, candidates)
	if err != nil || len(requests) == 0 {
		return Session{Session: session}, err
	}
	first := max(0, slices.IndexFunc(requests, func(r store.RowInfo) bool { return r.Chars >= substance }))
	rows, err := st.ReadRows(requests[first : first+1])
	if err != nil {
		return Session{}, err
	}
	title := rows[0].Text
	if rows[0].Role == memory.RolePlan {
		title, _, _ = strings.Cut(strings.TrimLeft(title, "# \n"), "\n")
	}
	return Session{session, text.Shorten(text.Line(text.Cut(title, 4*longest)), longest)}, nil
}

// Describe says in a few words which agent had the session, where and when.
func (s Session) Describe(now time.Time) string {
	words := hosts.Title(s.Host)
	if s.Branch() != "" {
		words += " on branch " + s.Branch()
	}
	if !s.Ended.IsZero() {
		words += ", " + ago(s.Ended, now)
	}
	return words
}

func ago(t, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(t); {
	case age < -time.Minute || age >= 14*day:
		return t.Local().Format(time.DateOnly)
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return text.Count(int(age/time.Minute), "minute") + " ago"
	case age < 2*day:
		return text.Count(int(age/time.Hour), "hour") + " ago"
	default:
		return fmt.Sprint(int(age/day), " days ago")
	}
}
