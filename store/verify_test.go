package store_test

import (
	"bytes"
	"database/sql"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// story is a small, healthy project: two rows, an L1 memory that cites the first,
// and an L2 memory. A test changes one thing, and write then makes every hash right.
type story struct {
	cited, uncited memory.Row
	l1, l2         memory.Memory
	// editL2 changes the L2 memory once it points at the L1 memory.
	editL2 func(*memory.Memory)
	// editRun changes the records of the L1 run before they are written.
	editRun func([]log.Record)
}

func newStory() *story {
	s := &story{
		cited:   memory.Row{Role: memory.RoleUser, Text: "Use pnpm.", Origin: "1"},
		uncited: memory.Row{Role: memory.RoleAssistant, Text: "Understood.", Origin: "2"},
		editL2:  func(*memory.Memory) {},
		editRun: func([]log.Record) {},
	}
	s.cited.SHA, s.uncited.SHA = s.cited.Sum(), s.uncited.Sum()
	evidence := []memory.SHA{s.cited.SHA}
	s.l1 = memory.Memory{Level: memory.L1, Question: memory.Question{ID: "rules"}, Parents: evidence,
		Entries: []memory.Entry{{Text: "Use pnpm.", Evidence: evidence}}}
	s.l2 = memory.Memory{Level: memory.L2, Entries: []memory.Entry{{Text: "Use pnpm.", Evidence: evidence}}}
	return s
}

// oneTurnRun returns a run that makes a memory of its parents.
func oneTurnRun(m memory.Memory) []log.Record {
	input := memory.InputID(m.Parents)
	return []log.Record{
		{Run: &log.Run{Level: m.Level, QueryID: m.Question.ID, Inputs: []memory.SHA{input}, Consumed: true}},
		{Memory: &m},
		{Turn: &log.Turn{Number: 1, Input: input, Update: true, Memory: m.SHA}},
		{End: &log.End{Reason: log.Completed, Memory: m.SHA}},
	}
}

// write stores the story, and returns the home that holds it.
func (s *story) write(t *testing.T) string {
	t.Helper()
	s.l1.SHA = s.l1.Sum()
	s.l2.Parents = []memory.SHA{s.l1.SHA}
	s.editL2(&s.l2)
	s.l2.SHA = s.l2.Sum()
	l1Run := oneTurnRun(s.l1)
	s.editRun(l1Run)

	home := t.TempDir()
	st, err := store.Open(t.Context(), home, "p", store.Options{Mode: store.Create})
	require.NoError(t, err)
	require.NoError(t, st.WriteRun(t.Context(), log.Evidence, log.Record{Run: &log.Run{}},
		log.Record{Row: &s.cited}, log.Record{Row: &s.uncited}, log.Record{End: &log.End{Reason: log.Completed}}))
	require.NoError(t, st.WriteRun(t.Context(), "rules", l1Run...))
	require.NoError(t, st.WriteRun(t.Context(), log.Synthesis, oneTurnRun(s.l2)...))
	require.NoError(t, st.Close())
	return home
}

// requireBroken requires that exactly the given invariants fail, each with a place and a remedy.
func requireBroken(t *testing.T, home string, want ...int) {
	t.Helper()
	report, err := store.Verify(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	var broken []int
	for _, invariant := range report.Invariants {
		if !invariant.OK {
			broken = append(broken, invariant.Number)
			assert.NotEmpty(t, invariant.Faults[0].File)
			assert.NotEmpty(t, invariant.Faults[0].Remedy)
		}
	}
	require.Equal(t, want, broken, "%+v", report.Invariants)
	require.Equal(t, len(want) == 0, report.OK)
}

func rewriteLog(t *testing.T, home, stream string, edit func([]byte) []byte) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(home, "log", "p", stream, "*.jsonl"))
	require.NoError(t, err)
	data, err := os.ReadFile(paths[0])
	require.NoError(t, err)
	edited := edit(bytes.Clone(data))
	require.NotEqual(t, data, edited)
	require.NoError(t, os.WriteFile(paths[0], edited, 0o600))
}

func replacing(old, replacement string) func([]byte) []byte {
	return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(replacement), 1) }
}

func TestHealthyStoreVerifies(t *testing.T) {
	requireBroken(t, newStory().write(t))
}

func TestInvariant1Framing(t *testing.T) {
	home := newStory().write(t)
	rewriteLog(t, home, "rules", func(data []byte) []byte { return append(data, "not a record\n"...) })
	requireBroken(t, home, 1)
}

func TestInvariant2HashChain(t *testing.T) {
	home := newStory().write(t)
	rewriteLog(t, home, "rules", replacing(`"exit":false`, `"exit":true `))
	requireBroken(t, home, 2)
}

func TestInvariant3ContentAddress(t *testing.T) {
	t.Run("edited text", func(t *testing.T) {
		home := newStory().write(t)
		rewriteLog(t, home, log.Evidence, replacing("pnpm", "yarn"))
		requireBroken(t, home, 3)
	})
	t.Run("wrong sha in a correct chain", func(t *testing.T) {
		s := newStory()
		s.cited.Text = "Use yarn."
		requireBroken(t, s.write(t), 3)
	})
}

func TestInvariant4ParentsExist(t *testing.T) {
	s := newStory()
	s.l1.Parents = []memory.SHA{s.cited.SHA, memory.Digest("never stored")}
	requireBroken(t, s.write(t), 4)
}

func TestInvariant5Grounded(t *testing.T) {
	s := newStory()
	s.l1.Parents, s.l1.Entries, s.l2.Entries = nil, []memory.Entry{{Text: "From nowhere."}}, nil
	requireBroken(t, s.write(t), 5)
}

// Correct hashes rule a cycle out, so this one also breaks the content address.
func TestInvariant5Acyclic(t *testing.T) {
	s := newStory()
	s.editRun = func(run []log.Record) {
		run[1].Memory.Prev, run[0].Run.Start = s.l1.SHA, s.l1.SHA
	}
	requireBroken(t, s.write(t), 3, 5)
}

func TestInvariant6LevelConsistency(t *testing.T) {
	t.Run("an L2 node with a row for a parent", func(t *testing.T) {
		s := newStory()
		s.editL2 = func(m *memory.Memory) { m.Parents = []memory.SHA{s.cited.SHA} }
		requireBroken(t, s.write(t), 6)
	})
	t.Run("an L2 node with a query id", func(t *testing.T) {
		s := newStory()
		s.l2.Question.ID = "rules"
		requireBroken(t, s.write(t), 6)
	})
	t.Run("an L1 node without one", func(t *testing.T) {
		s := newStory()
		s.l1.Question.ID = ""
		requireBroken(t, s.write(t), 6)
	})
}

func TestInvariant7InputsInOrder(t *testing.T) {
	t.Run("another input than declared", func(t *testing.T) {
		s := newStory()
		s.editRun = func(run []log.Record) { run[0].Run.Inputs[0] = s.uncited.SHA }
		requireBroken(t, s.write(t), 7)
	})
	t.Run("parents that were not consumed", func(t *testing.T) {
		s := newStory()
		s.editRun = func(run []log.Record) { run[0].Run.Inputs[0], run[2].Turn.Input = s.uncited.SHA, s.uncited.SHA }
		requireBroken(t, s.write(t), 7)
	})
}

func TestInvariant8RunEndings(t *testing.T) {
	for name, edit := range map[string]func([]log.Record){
		"an exit gate that is off": func(run []log.Record) { run[2].Turn.Exit, run[3].End.Reason = true, log.ExitGate },
		"an input left over":       func(run []log.Record) { run[0].Run.Inputs = append(run[0].Run.Inputs, "x") },
		"no last memory":           func(run []log.Record) { run[3].End.Memory = "" },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory()
			s.editRun = edit
			requireBroken(t, s.write(t), 8)
		})
	}
}

func TestInvariant9IndexEqualsLog(t *testing.T) {
	for _, change := range []string{
		"DELETE FROM edges",
		"UPDATE rows SET line = 7",
		"UPDATE memories SET query_id = 'x' WHERE level = 2",
		"INSERT INTO edges VALUES ('a', 'b')",
		"DELETE FROM search_docsize",
		"DROP TABLE tallies",
		"DROP INDEX spans_by_end",
	} {
		t.Run(change, func(t *testing.T) {
			home := newStory().write(t)
			db, err := sql.Open("sqlite3", filepath.Join(home, "index", "p.db"))
			require.NoError(t, err)
			_, err = db.Exec(change)
			require.NoError(t, err)
			require.NoError(t, db.Close())
			requireBroken(t, home, 9)

			require.NoError(t, store.Rebuild(t.Context(), home, "p", store.Options{}))
			requireBroken(t, home)
		})
	}
}

func TestInvariant11Evidence(t *testing.T) {
	s := newStory()
	s.l2.Entries[0].Evidence = []memory.SHA{s.uncited.SHA}
	requireBroken(t, s.write(t), 11)
}

// No chain shows this, but no index can be made of it.
func TestARowStoredTwice(t *testing.T) {
	s := newStory()
	home := s.write(t)
	st, err := store.Open(t.Context(), home, "p", store.Options{})
	require.NoError(t, err)
	err = st.WriteRun(t.Context(), log.Evidence, log.Record{Run: &log.Run{}}, log.Record{Row: &s.cited}, log.Record{End: &log.End{Reason: log.Completed}})
	require.ErrorIs(t, err, store.ErrDamaged)
	require.NoError(t, st.Close())

	requireBroken(t, home, 3)
	require.ErrorIs(t, rebuildWithoutIndex(t, home), store.ErrDamaged)
	requireBroken(t, home, 3)
	repair(t, home)
	assert.Equal(t, []string{"Use pnpm.", "Understood."}, storedTexts(t, home))
}

// Whole files are lost, cut, misplaced and brought in from another store, at random.
func TestWhatVerifiesCanBeUsedAndTheRestRepaired(t *testing.T) {
	t.Parallel()
	s := newStory()
	s.editRun = func(run []log.Record) { run[0].Run.Rows.To = 2 }
	original, other := s.write(t), s.write(t)
	erase(t, other, store.Selection{Text: "understood"})
	unacknowledged(t, original)
	foreign := filesOf(t, filepath.Join(other, "log"))
	for seed := 0; seed < 300; seed += testenv.Stride(15) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		pick := func(files map[string]string) string { return slices.Sorted(maps.Keys(files))[random.IntN(len(files))] }
		home := t.TempDir()
		require.NoError(t, os.CopyFS(home, os.DirFS(original)))
		for range 1 + random.IntN(3) {
			own := filesOf(t, filepath.Join(home, "log"))
			switch path := pick(own); random.IntN(5) {
			case 0:
				require.NoError(t, os.Remove(path))
			case 1:
				putBack(t, map[string]string{path: own[path][:random.IntN(1+len(own[path]))]})
			case 2:
				putBack(t, map[string]string{strings.TrimSuffix(path, ".jsonl") + " (copy).jsonl": own[path]})
			case 3:
				path = pick(foreign)
				require.NoError(t, disk.WriteFile(home+strings.TrimPrefix(path, other), []byte(foreign[path])))
			case 4:
				require.NoError(t, os.RemoveAll(filepath.Join(home, "index")))
			}
		}

		report, err := store.Verify(t.Context(), home, "p", store.Options{})
		require.NoError(t, err, "seed %d", seed)
		if !report.OK {
			_, err = store.Repair(t.Context(), home, "p", store.Options{})
			require.NoError(t, err, "seed %d", seed)
		}
		st, err := store.Open(t.Context(), home, "p", store.Options{})
		require.NoError(t, err, "seed %d", seed)
		for _, stream := range []string{log.Evidence, "rules", log.Synthesis} {
			require.NoError(t, st.WriteRun(t.Context(), stream, log.Record{Run: &log.Run{}}, log.Record{End: &log.End{Reason: log.Completed}}), "seed %d", seed)
		}
		require.NoError(t, st.Close())
		require.NoError(t, store.Rebuild(t.Context(), home, "p", store.Options{}), "seed %d", seed)
		requireBroken(t, home)
	}
}
