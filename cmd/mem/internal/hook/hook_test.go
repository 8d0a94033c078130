package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/testenv"
)

func TestWhichCommandLinesAreHooks(t *testing.T) {
	for line, want := range map[string]bool{
		"hook": true, "hook session-end --config": true, "--nope --project p hook pre-compact": true, "hook ---": true,
		"hook --help": false, "help hook": false, "search hook": false, "--project hook show": false, "": false,
	} {
		assert.Equal(t, want, Is(strings.Fields(line)), line)
	}
	line, err := parse(strings.Fields("--json hook --project=p -- session-end"))
	require.NoError(t, err)
	assert.Equal(t, []string{host.SessionEnd, "p"}, []string{line.event, line.request.Project})
}

func TestAPanicIsAnError(t *testing.T) {
	assert.EqualError(t, withoutStack(beside.Until(t.Context(), func() error { panic("oops") })), "panic: oops")
}

func TestFailuresAreCountedBoundedAndMended(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, note(home, host.SessionEnd, "/app", nil))
	assert.NoFileExists(t, failuresFile(home))
	for i := range maxFailures + 5 {
		require.NoError(t, note(home, host.SessionStart, "/other", fmt.Errorf("failure %d", i)))
	}
	for range 2 {
		require.NoError(t, note(home, host.SessionEnd, "/app", errors.New("disk\nfull")))
	}
	require.NoError(t, note(home, host.SessionEnd, "/app", nil))

	failures := Failures(home)
	require.Len(t, failures, maxFailures)
	assert.Regexp(t, `^hook session-end failed in /app at .* \(2 times\), and has worked since: disk; full$`, failures[0].String())
	assert.False(t, failures[1].Mended)
}

func transcriptNamed(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte("x"), 0o600))
	return path
}

func TestNoRequestIsLost(t *testing.T) {
	q := queue{t.TempDir(), "app"}
	end := func(transcript string) error {
		_, err := q.end(transcript)
		return err
	}
	first, late := transcriptNamed(t, "first"), transcriptNamed(t, "late")
	require.NoError(t, errors.Join(q.begin(first), end(first), end(""), end("/never/written")))
	require.Error(t, q.serve(func([]string) error { return errors.New("the store is busy") }))

	var rounds [][]string
	require.NoError(t, q.serve(func(transcripts []string) error {
		if rounds = append(rounds, transcripts); len(rounds) > 1 {
			return nil
		}
		// A second server leaves the work to this one.
		return errors.Join(end(late), q.serve(nil))
	}))
	assert.Equal(t, [][]string{{first}, {late}}, rounds)
}

func TestAnEndWaitsUntilItsUpdateIsDone(t *testing.T) {
	q := queue{t.TempDir(), "app"}
	request, err := q.end("")
	require.NoError(t, err)
	var done atomic.Bool
	var server errgroup.Group
	server.Go(func() error {
		return q.serve(func([]string) error { done.Store(true); return nil })
	})
	request.await(t.Context(), testenv.Patience)
	assert.True(t, done.Load())
	require.NoError(t, server.Wait())
}
