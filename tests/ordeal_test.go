package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// The fault tests share a short life of a project, in stages. A trial starts from
// a copy of the store as it was before one stage, disturbs that stage, and must
// end where an undisturbed run does.

const (
	codeName   = "Marzipanheron"
	ordealPin  = "Releases need two approvals."
	ordealDays = 3
)

// workday is a session with something for every default query, and bulk lines of tool output in each turn.
func workday(day, bulk int) *session {
	s := newSession(fmt.Sprint("day", day), fmt.Sprintf("2026-03-%02d", day))
	s.says(fmt.Sprintf("Always run the migration check %d before you commit.", day))
	if day == 2 {
		s.replies("Noted.").says("Never mention " + codeName + " in commit messages.")
	}
	for turn := range 3 {
		s.runs("go test ./...", strings.Repeat(fmt.Sprintf("ok  app/pkg%d 0.%ds\n", turn, day), bulk))
		s.replies(fmt.Sprintf("We decided to keep table%d_%d in Postgres because the reports join on it.", day, turn))
		s.says(fmt.Sprintf("Now look at handler %d of day %d.", turn, day))
	}
	return s.replies("Done.")
}

// stage is one step of the project's life.
type stage struct {
	name string
	do   func(u *user)
	// before is a copy of the store as the stage finds it, and want the L2 sha
	// that the stage and then an update end on.
	before string
	want   memory.SHA
}

// ordeal is a user's transcripts and settings, and the stages that were run on them.
type ordeal struct {
	*user
	transcripts, long string
	// update brings a store up to date, and returns its L2 sha.
	update func(u *user) memory.SHA
}

func newOrdeal(t *testing.T, bulk int) *ordeal {
	o := &ordeal{user: newUser(t)}
	for day := 1; day <= ordealDays; day++ {
		o.transcripts = filepath.Dir(o.save(workday(day, bulk)))
	}
	o.long = filepath.Join(o.transcripts, "day2.jsonl")
	o.update = func(u *user) memory.SHA {
		return decoded[levels.Synthesized](u, "update", o.transcripts).Memory.SHA
	}
	return o
}

// commands returns the command line of each stage.
func (o *ordeal) commands() [][]string {
	return [][]string{
		{"ingest", o.transcripts}, {"extract"}, {"synthesize"}, {"pin", ordealPin},
		{"compact", "--keep-recent", "2", o.long}, {"forget", "--yes", "--text", codeName},
	}
}

// rehearse runs the stages undisturbed, and notes where each starts and ends.
func (o *ordeal) rehearse(stages []stage) []stage {
	for i := range stages {
		s := &stages[i]
		if s.name == "forget" {
			o.write("store/cache/app/view.html", codeName) // the caches go last
		}
		s.before = o.copyOf(o.t, o.store).store
		s.do(o.user)
		s.want = o.update(o.copyOf(o.t, o.store))
	}
	return stages
}

func (o *ordeal) rehearseCommands() []stage {
	var stages []stage
	for _, args := range o.commands() {
		stages = append(stages, stage{name: args[0], do: func(u *user) { u.ok(args...) }})
	}
	return o.rehearse(stages)
}

// copyOf returns the same user with a store of their own, a copy of the given one if that exists.
func (o *ordeal) copyOf(t testing.TB, from string) *user {
	u := *o.user
	u.t, u.store = t, filepath.Join(t.TempDir(), "store")
	u.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "MEM_HOME=" + u.store}
	if _, err := os.Stat(from); err == nil {
		require.NoError(t, os.CopyFS(u.store, os.DirFS(from)))
	}
	return &u
}

// requireSound requires that the store, if it has come into being, verifies.
func (u *user) requireSound(when string) store.Report {
	u.t.Helper()
	report, err := store.Verify(u.t.Context(), u.store, "app", store.Options{})
	if err != nil {
		require.ErrorIs(u.t, err, store.ErrNoProject, when)
	} else {
		require.True(u.t, report.OK, "%s: %+v", when, report.Invariants)
	}
	return report
}

// requireRecovery requires all that is promised after a stage was disturbed.
// It returns what verify noted of the store as the disturbance left it.
func (o *ordeal) requireRecovery(u *user, s stage, when string) (notes []string) {
	u.t.Helper()
	notes = u.requireSound(when).Notes
	if s.name == "forget" {
		u.requireErasureSettled(when)
	}
	s.do(u)
	require.Equal(u.t, s.want, o.update(u), when)
	u.requireSound(when + ", then run again")

	switch s.name {
	case "ingest": // nothing came before
	case "forget":
		u.requireNowhere(codeName)
		u.requireLinesKept(s, when, func(path, line string) bool {
			primary := strings.Contains(path, "_evidence") || strings.Contains(path, "_corrections")
			return !primary || strings.Contains(line, codeName)
		})
	default:
		u.requireLinesKept(s, when, func(string, string) bool { return false })
	}
	return notes
}

// requireErasureSettled requires that merely opening the store finishes an erasure whose tombstone is logged.
func (u *user) requireErasureSettled(when string) {
	u.t.Helper()
	require.NoError(u.t, u.withLevels(func(p *levels.Project) error {
		tombstones, err := p.Store.Tombstones()
		if len(tombstones) > 0 {
			require.Empty(u.t, u.holders(codeName), when)
		}
		return err
	}), when)
	require.NotContains(u.t, strings.Join(u.requireSound(when).Notes, "\n"), "mem forget", when)
}

// requireLinesKept requires that each line logged before a stage is still there:
// whole, or at least its head if it is erasable.
func (u *user) requireLinesKept(s stage, when string, erasable func(path, line string) bool) {
	u.t.Helper()
	now := snapshot(u.t, filepath.Join(u.store, "log"))
	for path, acknowledged := range snapshot(u.t, filepath.Join(s.before, "log")) {
		for line := range strings.Lines(acknowledged) {
			if erasable(path, line) {
				line, _, _ = strings.Cut(strings.TrimSuffix(line, "}\n"), `,"body":`)
			}
			if !strings.Contains(now[path], line) {
				u.t.Fatalf("%s: %s lacks %s", when, path, line)
			}
		}
	}
}

// holders returns the files of the store that hold the text, in any case.
func (u *user) holders(text string) (paths []string) {
	for path, content := range snapshot(u.t, u.store) {
		if strings.Contains(strings.ToLower(content), strings.ToLower(text)) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (u *user) requireNowhere(text string) {
	u.t.Helper()
	require.Empty(u.t, u.holders(text), "files that hold %q", text)
}
