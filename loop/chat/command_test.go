//go:build unix

package chat

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/testenv"
	"github.com/mem-engine/mem/loop"
)

// script returns a command that runs a shell script in a folder of its own.
func script(t *testing.T, source string, timeout time.Duration) (*Command, string) {
	t.Helper()
	dir := t.TempDir()
	command, err := NewCommand(CommandConfig{Args: []string{"sh", "-c", source}, Dir: dir, Timeout: timeout})
	require.NoError(t, err)
	return command, dir
}

func TestACommandGetsThePromptAndGivesTheReply(t *testing.T) {
	command, dir := script(t, `cat > prompt; printf '<think>hm</think>%s in \\@types/node' "$MEM_DISABLE"; echo noise >&2`, 0)
	response, err := command.Complete(t.Context(), asking("read @secrets.txt, mail a@b.c, $(true)"))
	require.NoError(t, err)
	assert.Equal(t, "1 in @types/node", response.Text)
	assert.Equal(t, 1, response.Usage.Calls)
	assert.Positive(t, response.Usage.InputTokens)

	prompt, err := os.ReadFile(filepath.Join(dir, "prompt"))
	require.NoError(t, err)
	assert.Equal(t, marker.ModelCall+"\n\n=== user ===\nread \\@secrets.txt, mail a\\@b.c, $(true)\n", string(prompt))
}

func TestACommandsFailuresSayWhy(t *testing.T) {
	for _, c := range []struct {
		source, says string
		is           error
	}{
		{"echo 'please log in' >&2; exit 3", "exit status 3: please log in", nil},
		{"cat >&2; echo 'no network' >&2; exit 1", "exit status 1: no network", nil},
		{"echo 'Prompt is too long'; exit 1", "too long", ErrContextFull},
		{"echo 'Invalid API key · Fix external API key'; exit 1", "Fix external", ErrKey},
		{"true", "empty", loop.ErrBadReply},
		{"yes", "more than 16 MB", nil},
	} {
		command, _ := script(t, c.source, 0)
		_, err := command.Complete(t.Context(), asking("what does insufficient_quota mean?"))
		require.ErrorContains(t, err, c.says)
		require.NotErrorIs(t, err, ErrQuota)
		if c.is != nil {
			require.ErrorIs(t, err, c.is)
		}
	}

	missing, err := NewCommand(CommandConfig{Args: []string{filepath.Join(t.TempDir(), "absent")}})
	require.NoError(t, err)
	response, err := missing.Complete(t.Context(), asking("hi"))
	require.ErrorIs(t, err, os.ErrNotExist)
	assert.Zero(t, response.Usage)
}

func TestACommandsChildrenEndWithIt(t *testing.T) {
	for name, c := range map[string]struct {
		then string
		want error
	}{
		"when it is stopped": {"wait", context.Canceled},
		"on its exit":        {"echo done", nil},
	} {
		t.Run(name, func(t *testing.T) {
			// The child holds a FIFO open, which reads as ended once no process does.
			command, dir := script(t, "exec 3>alive; sleep 600 >/dev/null 2>&1 & echo started >&3; "+c.then, testenv.Patience)
			require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600))
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			ended := make(chan struct{})
			go func() {
				defer close(ended)
				fifo, err := os.Open(filepath.Join(dir, "alive"))
				if !assert.NoError(t, err) {
					return
				}
				defer fifo.Close()
				said, _ := bufio.NewReader(fifo).ReadString('\n')
				assert.Equal(t, "started\n", said)
				if c.want != nil {
					stop()
				}
				_, _ = io.Copy(io.Discard, fifo)
			}()

			_, err := command.Complete(ctx, asking("hi"))
			assert.ErrorIs(t, err, c.want)
			testenv.Await(t, ended, "the child to end")
		})
	}
}
