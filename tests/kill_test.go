package tests

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
)

// logShape changes whenever a log is made, grows or is replaced.
func (u *user) logShape() (shape int64) {
	_ = filepath.WalkDir(filepath.Join(u.store, "log"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				shape += 1 + info.Size()
			}
		}
		return nil // files come and go meanwhile
	})
	return shape
}

// killAfter starts mem, waits until it first changes the log, and kills it that
// much later. It reports whether mem was still at work, and for how long it had been.
func (u *user) killAfter(delay time.Duration, args ...string) (killed bool, worked time.Duration) {
	before := u.logShape()
	cmd := u.command(args...)
	require.NoError(u.t, cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for len(exited) == 0 && u.logShape() == before {
		time.Sleep(100 * time.Microsecond)
	}
	began := time.Now()
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Signal(os.Kill) })
	defer timer.Stop()
	err := <-exited
	if killed = !cmd.ProcessState.Exited(); !killed {
		require.NoError(u.t, err)
	}
	return killed, time.Since(began)
}

// killRepeatedly kills a stage at seeded points between its first write and its end.
// Without the long tests it makes a tenth of the kills.
func (o *ordeal) killRepeatedly(t *testing.T, s stage, args []string, kills int) {
	_, window := o.copyOf(t, s.before).killAfter(time.Hour, args...)
	random := rand.New(rand.NewPCG(7, uint64(len(s.name))))
	unfinished := 0
	done, wanted := 0, testenv.Scaled(kills, kills/10)
	for tries := 0; done < wanted || unfinished == 0; tries++ {
		require.Less(t, tries, 20*kills, "mem keeps finishing before it is killed, or no kill leaves anything to recover")
		u := o.copyOf(t, s.before)
		delay := time.Duration(random.Float64() * float64(window))
		if killed, worked := u.killAfter(delay, args...); !killed {
			window = worked // the machine was busier when it was measured
			continue
		}
		done++
		if notes := o.requireRecovery(u, s, fmt.Sprintf("killed %v into %v", delay, window)); len(notes) > 0 {
			unfinished++
		}
	}
	t.Logf("%d of %d kills left unfinished work", unfinished, done)
}

func TestKilledAtAnyPoint(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t, 40)
	kills := map[string]int{"ingest": 40, "extract": 30, "synthesize": 30, "compact": 30, "forget": 50}
	for i, s := range o.rehearseCommands() {
		if kills[s.name] > 0 {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				o.killRepeatedly(t, s, o.commands()[i], kills[s.name])
			})
		}
	}
}

// A model's run is resumed at the turn where it stopped, not begun again.
func TestKilledWhileAModelReads(t *testing.T) {
	t.Parallel()
	server := newModelServer(t, func(r chatRequest) string {
		if _, item, ok := strings.Cut(r.text, "[1] user: "); ok {
			quote, _, _ := strings.Cut(item, "\n")
			return gated("add [1]: "+quote, "continue")
		}
		return gated("add [1]", "continue")
	})
	o := newOrdeal(t, 1)
	o.configure("chunk_chars = 80\n[model]\nbase_url = %q\nname = \"scripted\"\n"+
		"[[query]]\nid = \"asked\"\nquestion = \"What was asked?\"\nreads = [\"user\"]\n", server.url)
	o.ok("ingest", o.transcripts)
	extract := o.rehearse([]stage{{name: "extract", do: func(u *user) { u.ok("extract") }}})[0]
	require.Greater(t, len(o.entryTexts("asked")), 1)
	o.killRepeatedly(t, extract, []string{"extract"}, 20)
}
