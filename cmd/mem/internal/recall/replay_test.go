package recall

import (
	"cmp"
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

var replay = flag.String("replay", "", "a `pattern` for folders that each hold one project's transcripts")

// TestReplayOfFailures plays each project session by session, and logs every hint
// beside the failure that brought it, for a reader to judge.
func TestReplayOfFailures(t *testing.T) {
	if *replay == "" {
		t.Skip("skipping: -replay names no transcripts")
	}
	folders, err := filepath.Glob(*replay)
	require.NoError(t, err)
	var failures, hints int
	for _, folder := range folders {
		st, err := store.Open(t.Context(), t.TempDir(), "p", store.Options{Mode: store.Create})
		require.NoError(t, err)
		met := map[string]string{} // the first session with each error
		for _, session := range sessionsIn(t, folder) {
			calls, told := map[string]string{}, map[string]bool{}
			for _, row := range session {
				if row.Role == memory.RoleCall {
					calls[row.CallID] = row.Text
				}
				if row.Role != memory.RoleResult || row.Action != memory.ActionRun {
					continue
				}
				if row.Failed {
					failures++
				}
				// Every output is tried, since some hosts do not tell a hook whether a command failed.
				now, ok := failureOf(calls[row.CallID], row.Text)
				if !ok || told[now.signature] {
					continue
				}
				found, err := findFix(st, row.Session, now)
				require.NoError(t, err)
				if found == nil && met[now.signature] != "" && met[now.signature] != row.Session {
					t.Logf("no hint, though met before: %s", text.Shorten(now.cause, 120))
					told[now.signature] = true
				}
				if met[now.signature] = cmp.Or(met[now.signature], row.Session); found != nil {
					hints, told[now.signature] = hints+1, true
					t.Logf("hint %d, %s, failed: %v\n$ %s\n%s\n-> %s", hints, filepath.Base(folder), row.Failed,
						text.Shorten(text.Line(now.line), 200), now.cause, found)
				}
			}
			_, err := (&levels.Project{Store: st}).Ingest(t.Context(), session[0].Source)
			require.NoError(t, err)
		}
		require.NoError(t, st.Close())
	}
	t.Logf("%d hints; %d commands failed", hints, failures)
}

// sessionsIn returns the rows of each transcript in a folder, the earliest first.
func sessionsIn(t *testing.T, folder string) (sessions [][]memory.Row) {
	files, _ := host.Formats().Walk([]string{folder})
	for _, found := range files {
		if file, err := host.Formats().Read(t.Context(), found.Path); err == nil && len(file.Rows) > 0 {
			sessions = append(sessions, file.Rows)
		}
	}
	slices.SortFunc(sessions, func(a, b []memory.Row) int { return a[0].Time.Compare(b[0].Time) })
	return sessions
}
