package tests

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/levels"
)

// Three machines work, correct, forget and sync in a seeded order, and are killed as they
// do. Each has its own copy of the folder, which a careless carrier keeps up.
func TestThreeMachinesEndAlike(t *testing.T) {
	t.Parallel()
	for seed := 0; seed < 6; seed += testenv.Stride(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &world{t: t, random: rand.New(rand.NewPCG(uint64(seed), 15)), said: map[string]bool{}, window: 50 * time.Millisecond}
			for range 3 {
				w.join()
			}
			steps := []func(*machine){w.work, w.work, w.work, w.correct, w.correct, w.forget, w.sync, w.sync, w.sync, w.sync}
			for _, m := range w.machines {
				w.work(m)
			}
			for range 45 / testenv.Stride(4) {
				pick(w, steps)(pick(w, w.machines))
			}
			w.settle()
			w.requireAlike()
			t.Logf("%d kills, %d texts forgotten", w.kills, len(w.forgotten))
		})
	}
}

type world struct {
	t        *testing.T
	random   *rand.Rand
	machines []*machine
	sessions []*session
	// said has every message, and forgotten the words that must be nowhere in the end.
	said      map[string]bool
	forgotten []string
	// window is about how long a sync takes.
	window time.Duration
	kills  int
}

type machine struct {
	*user
	folder string
	// halfCopied has the files that the carrier has not finished.
	halfCopied map[string]bool
}

func pick[T any](w *world, values []T) T { return values[w.random.IntN(len(values))] }

func (w *world) join() {
	w.machines = append(w.machines, &machine{newUser(w.t), w.t.TempDir(), map[string]bool{}})
}

// work begins a session, or goes on with one, which may be a copy of another machine's.
func (w *world) work(m *machine) {
	if len(w.sessions) == 0 || w.random.IntN(3) > 0 {
		w.sessions = append(w.sessions, newSession(fmt.Sprint("s", len(w.sessions)), fmt.Sprintf("2026-03-%02d", 1+w.random.IntN(5))))
	}
	s := pick(w, w.sessions)
	if len(s.lines) > 0 && w.random.IntN(2) == 0 {
		// The last update was in mid-turn.
		s.runs("go vet ./...", "ok").replies("We chose a queue over polling because the API is rate limited.")
	}
	for range 1 + w.random.IntN(3) {
		message := pick(w, []string{
			gaugeRule(w.random.IntN(12)), "Use pnpm, not npm.", "Use npm from now on, not pnpm.",
			fmt.Sprintf("Never deploy codeword%dx on Fridays.", w.random.IntN(4)),
		})
		w.said[message] = true
		if w.random.IntN(2) == 0 {
			s.clock = s.clock.Add(-time.Second) // two rows of one instant
		}
		s.says(message).runs(pick(w, []string{"go test ./...", "make lint"}), "ok").replies("We decided to keep the table in Postgres because the reports join on it.")
	}
	notes := m.write("app/NOTES.md", fmt.Sprintf("# Style\n\nAlways wrap errors.\n\n# Reviews\n\nNever merge on day %d.\n", w.random.IntN(2)))
	m.ok("update", m.save(s), notes)
}

func (w *world) correct(m *machine) {
	pin := pick(w, []string{"Releases need two approvals.", "Ask about codeword1x first.", "Tabs, not spaces."})
	m.ok("extract") // a sync may have been killed between erasing the memory and making it again
	rules := m.entryTexts("1-rules")
	switch choice := w.random.IntN(4); {
	case choice == 0 && len(rules) > 0:
		m.ok("retract", pick(w, rules))
	case choice == 1:
		m.feed("k\nq\n", "review")
	case slices.Contains(m.pinTexts(), pin):
		m.ok("unpin", pin)
	default:
		m.ok("pin", pin)
	}
}

func (w *world) forget(m *machine) {
	word := fmt.Sprintf("codeword%dx", w.random.IntN(3))
	w.forgotten = append(w.forgotten, word)
	w.perhapsKilled(m, "forget", "--yes", "--text", word)
	m.ok("forget", "--yes", "--text", word)
}

func (w *world) sync(m *machine) {
	w.carry(pick(w, w.machines), m, true)
	w.perhapsKilled(m, "sync", m.folder)
}

func (w *world) perhapsKilled(m *machine, args ...string) {
	delay := time.Duration(2 * w.random.Float64() * float64(w.window))
	var stderr strings.Builder
	cmd, began := m.command(args...), time.Now()
	cmd.Stderr = &stderr
	require.NoError(w.t, cmd.Start())
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
	err := cmd.Wait()
	if timer.Stop(); cmd.ProcessState.Exited() {
		require.NoError(w.t, err, "%v: %s", args, &stderr)
		w.window = time.Since(began)
	} else {
		w.kills++
		w.window += w.window / 4
	}
	m.requireSound(fmt.Sprint(args, " with a kill after ", delay))
}

// carry copies the files that one folder lacks from another. It never carries a deletion, and
// if it is careless it leaves files out, copies them by half, and loses what was there.
func (w *world) carry(from, to *machine, careless bool) {
	files, present := snapshot(w.t, from.folder), snapshot(w.t, to.folder)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content, luck := files[name], 9
		if careless {
			luck = w.random.IntN(12)
		}
		_, there := present[name]
		switch path := filepath.Join(to.folder, name); {
		case from.halfCopied[name] || luck == 0:
		case there && luck == 1:
			require.NoError(w.t, os.Remove(path))
		case !there || to.halfCopied[name]:
			if to.halfCopied[name] = luck == 2; luck == 2 {
				content = content[:len(content)/2]
			}
			require.NoError(w.t, disk.WriteFile(path, []byte(content)))
		}
	}
}

// settle lets the carrier finish and every machine sync, until all has been everywhere. A new machine joins too.
func (w *world) settle() {
	for _, m := range w.machines {
		for name, half := range m.halfCopied {
			if half {
				require.NoError(w.t, disk.Remove(filepath.Join(m.folder, name)))
			}
		}
		clear(m.halfCopied)
	}
	w.random.Shuffle(len(w.machines), func(i, j int) { w.machines[i], w.machines[j] = w.machines[j], w.machines[i] })
	for round := range 3 {
		if round == 2 {
			w.join()
		}
		for _, m := range w.machines {
			for _, from := range w.machines {
				w.carry(from, m, false)
			}
			m.ok("sync", m.folder)
		}
	}
}

// state is all that must be the same on every machine.
func (m *machine) state() (lines []string) {
	require.NoError(m.t, m.withLevels(func(p *levels.Project) error {
		p.Queries = nil
		for _, query := range append(levels.DefaultQueries(), levels.Query{}) {
			view, err := p.Show(query.Question.ID)
			require.NoError(m.t, err)
			lines = append(lines, fmt.Sprint(query.Question.ID, view.SHA, view.Pins))
			for _, entry := range view.Entries {
				lines = append(lines, fmt.Sprint(entry.Text, entry.Date, entry.Sessions))
			}
		}
		unreviewed, err := p.Unreviewed("")
		lines = append(lines, fmt.Sprint(len(unreviewed), " unreviewed"))
		return err
	}))
	return lines
}

func (w *world) requireAlike() {
	want := w.machines[0].state()
	for i, m := range w.machines {
		require.Equal(w.t, want, m.state(), "machine %d", i)
		m.requireSound("at the end")
		for _, word := range w.forgotten {
			m.requireNowhere(word)
			require.Empty(w.t, filesWith(w.t, m.folder, word))
		}
		for message := range w.said {
			if !slices.ContainsFunc(w.forgotten, func(word string) bool { return strings.Contains(message, word) }) {
				require.NotEmpty(w.t, filesWith(w.t, filepath.Join(m.store, "log", "app", "_evidence"), message), "machine %d lacks %q", i, message)
			}
		}
	}
}
