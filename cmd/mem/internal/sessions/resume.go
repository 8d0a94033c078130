package sessions

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/own"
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

// Choice says which session to resume, and at what length.
type Choice struct {
	// ID is a session's id or the start of it. Empty means the latest session on
	// Branch, or failing that on any.
	ID, Branch string
	// Chars is the size of the summary.
	Chars int
}

// Resume summarises a session with no model.
func Resume(st *store.Store, choice Choice) (Resumed, error) {
	chosen, infos, err := choose(st, choice)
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
	if choice.ID == "" && choice.Branch != "" && len(session.Branches) > 0 && !slices.Contains(session.Branches, choice.Branch) {
		fmt.Fprintf(&out, " No session has worked on %s, which is checked out now.", choice.Branch)
	}
	out.WriteString(" The files may have changed since.\n")
	for _, part := range summary.Of(rows, choice.Chars) {
		out.WriteString("\n" + part.String() + "\n")
	}
	return Resumed{session, own.Wrap(text.Printable(out.String())) + "\n"}, nil
}

// choose returns a session with the rows of its main thread.
func choose(st *store.Store, choice Choice) (store.Session, []store.RowInfo, error) {
	all, err := st.Sessions()
	if err != nil {
		return store.Session{}, nil, err
	}
	if choice.ID != "" {
		named, err := find(all, choice.ID)
		if err != nil {
			return named, nil, err
		}
		all = []store.Session{named}
	}
	if len(all) == 0 {
		return store.Session{}, nil, ErrNone
	}
	all = branchFirst(all, choice.Branch)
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
	rows, err := st.RowsOfSession(id)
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
	return len(infos) == 1 || err == nil && slices.ContainsFunc([]string{"resum", "continu", "carry on", "pick up", "left off", "leave off"},
		func(words string) bool { return strings.Contains(strings.ToLower(rows[0].Text), words) })
}

// isCallers reports whether a host has named the session as the one that started this process.
func isCallers(id string) bool {
	return slices.ContainsFunc([]string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "GEMINI_SESSION_ID"},
		func(name string) bool { return os.Getenv(name) == id })
}
