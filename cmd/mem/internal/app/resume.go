package app

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Resumed is where a session left off.
type Resumed struct {
	Session Session `json:"session"`
	// Text is Markdown for any agent to carry on from, marked as mem's own.
	Text string `json:"text"`
}

// Resume says where a session left off: the one whose id is or starts with id,
// or with an empty id the latest on this branch, or failing that on any. It uses
// no model, and works after a host has deleted the transcript.
func (w *Workspace) Resume(ctx context.Context, id string) (resumed Resumed, err error) {
	err = w.withLatestRows(ctx, func(st *store.Store) (err error) {
		resumed, err = resume(st, id, w.Branch(), w.Config.Compact.Options().SummaryChars)
		return err
	})
	return resumed, err
}

func resume(st *store.Store, id, branch string, chars int) (Resumed, error) {
	chosen, infos, err := chooseSession(st, id, branch)
	if err != nil {
		return Resumed{}, err
	}
	session, err := titled(st, chosen)
	if err != nil {
		return Resumed{}, err
	}
	rows, err := st.ReadRows(infos)
	if err != nil {
		return Resumed{}, err
	}

	var out strings.Builder
	fmt.Fprintf(&out, "# Where session %s left off\n\nIt was with %s.", session.ID, session.Describe(time.Now()))
	if id == "" && branch != "" && len(session.Branches) > 0 && !slices.Contains(session.Branches, branch) {
		fmt.Fprintf(&out, " No session has worked on %s, which is checked out now.", branch)
	}
	out.WriteString(" The files may have changed since.\n")
	for _, part := range summary.Of(rows, chars) {
		out.WriteString("\n" + part.String() + "\n")
	}
	return Resumed{session, marker.Wrap(text.Printable(out.String())) + "\n"}, nil
}

// chooseSession returns a session with the rows of its main thread.
func chooseSession(st *store.Store, id, branch string) (store.Session, []store.RowInfo, error) {
	all, err := st.Sessions()
	if err != nil {
		return store.Session{}, nil, err
	}
	if id != "" {
		if id, err = st.SessionID(id); err != nil {
			return store.Session{}, nil, err
		}
		all = slices.DeleteFunc(all, func(s store.Session) bool { return s.ID != id })
	}
	if len(all) == 0 {
		return store.Session{}, nil, ErrNoSession
	}
	all = branchFirst(all, branch)
	// The agent that asks has a session too, which is the very latest.
	for _, session := range all {
		rows, err := mainThread(st, session.ID)
		if err != nil || !onlyAsks(st, rows) && !isCallers(session.ID) {
			return session, rows, err
		}
	}
	rows, err := mainThread(st, all[0].ID)
	return all[0], rows, err
}

func mainThread(st *store.Store, id string) ([]store.RowInfo, error) {
	rows, err := st.Standing(st.RowsOfSession(id))
	return slices.DeleteFunc(rows, func(r store.RowInfo) bool { return r.Subagent }), err
}

// onlyAsks reports whether a session has just begun, and done nothing but ask to
// carry on. A call of mem is no row, so that is all that such a session shows.
func onlyAsks(st *store.Store, infos []store.RowInfo) bool {
	const justBegun = 2 * time.Minute
	if len(infos) == 0 {
		return true
	}
	if time.Since(infos[0].Time).Abs() > justBegun ||
		slices.ContainsFunc(infos[1:], func(r store.RowInfo) bool { return r.Role != memory.RoleAssistant }) {
		return false
	}
	rows, err := st.ReadRows(infos[:1])
	return len(infos) == 1 || err == nil && prose.AsksToResume(rows[0].Text)
}

// isCallers reports whether a host has named the session as the one that started this process.
func isCallers(id string) bool {
	return slices.ContainsFunc(host.All, func(h *host.Host) bool { return h.SessionVariable != "" && os.Getenv(h.SessionVariable) == id })
}
