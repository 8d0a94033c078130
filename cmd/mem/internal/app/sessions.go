package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/discover"
	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// ErrNoSession says that a project has no session.
var ErrNoSession = errors.New("no session has been read yet")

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

// Sessions returns the latest sessions, newest first, and how many there are in all.
// A branch chooses those that worked on it, and a limit of 0 is none.
func (w *Workspace) Sessions(ctx context.Context, branch string, limit int) (list []Session, total int, err error) {
	err = w.withLatestRows(ctx, func(st *store.Store) error {
		all, err := st.Sessions()
		if branch != "" {
			all = slices.DeleteFunc(all, func(s store.Session) bool { return !slices.Contains(s.Branches, branch) })
		}
		if total = len(all); limit > 0 {
			all = all[:min(total, limit)]
		}
		if err == nil {
			list, err = lists.Try(all, func(s store.Session) (Session, error) { return titled(st, s) })
		}
		return err
	})
	return list, total, err
}

// withLatestRows is [Workspace.Do], after storing what the transcripts have gained.
// A session that stopped at a limit has not ended, so no hook has read it. If
// that fails, the user is warned and the store is as it was.
func (w *Workspace) withLatestRows(ctx context.Context, do func(*store.Store) error) error {
	var search discover.Result
	checkout, err := w.Checkout()
	// A store that was only ever named must not take in this folder's sessions unasked.
	if err == nil && checkout.Name == w.Project.Name {
		search, err = w.Transcripts(ctx)
	}
	paths, mode := search.Paths(), store.Existing
	if len(paths) > 0 && !w.Config.Hooks.Off()(checkout.Root) {
		if mode = store.Create; !w.Stored() {
			w.notify("reading %s for the first time", text.Count(len(paths), "transcript"))
		}
	}
	return w.Do(ctx, mode, func(p *levels.Project) error {
		if mode == store.Create {
			_, err = p.Ingest(ctx, paths...)
		}
		if store.IndexDamaged(err) {
			return err
		} else if err != nil && !errors.Is(err, levels.ErrNothingUsable) {
			w.notify("the latest transcripts were not read: %v", err)
		}
		return do(p.Store)
	})
}

// LastSessionRows returns the rows of the project's latest session: from its
// transcript, which is ahead of the store, or else from the store. There may be none.
func (w *Workspace) LastSessionRows(ctx context.Context) ([]memory.Row, error) {
	search, err := w.Transcripts(ctx)
	if err != nil {
		return nil, err
	}
	if path := search.Latest(); path != "" {
		session, _, err := levels.ReadSession(ctx, path)
		return session.Rows(), err
	}
	rows, err := Get(ctx, w, store.Existing, func(p *levels.Project) ([]memory.Row, error) {
		latest, err := LatestSession(p.Store, w.Branch(), "")
		if err != nil {
			return nil, err
		}
		infos, err := p.Store.Standing(p.Store.RowsOfSession(latest.ID))
		if err != nil {
			return nil, err
		}
		return p.Store.ReadRows(infos)
	})
	return rows, errs.Except(err, ErrNoSession, store.ErrNoProject)
}

// LatestSession returns the latest session on a branch, or failing that on any, other
// than the one with the id except. Its time does not grow with the store.
func LatestSession(st *store.Store, branch, except string) (Session, error) {
	recent, err := st.RecentSessions()
	if err != nil {
		return Session{}, err
	}
	recent = slices.DeleteFunc(recent, func(s store.Session) bool { return s.ID == except })
	// One in which the user said nothing is a subagent's, or was only opened.
	const tries = 10
	for _, candidate := range branchFirst(recent, branch)[:min(len(recent), tries)] {
		if session, err := titled(st, candidate); err != nil || session.Title != "" {
			return session, err
		}
	}
	return Session{}, ErrNoSession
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
	words := host.Title(s.Host)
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
