//go:build unix

package chat

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/marker"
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
		then    string
		timeout time.Duration
		want    error
	}{
		"on a timeout": {"wait", time.Second / 2, context.DeadlineExceeded},
		"on its exit":  {"echo done", 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			// The child holds a FIFO open, which reads as ended once no process does.
			command, dir := script(t, "exec 3>alive; echo started >&3; sleep 600 >/dev/null 2>&1 & "+c.then, c.timeout)
			fifo := filepath.Join(dir, "alive")
			require.NoError(t, syscall.Mkfifo(fifo, 0o600))
			ended := make(chan string)
			go func() {
				content, _ := os.ReadFile(fifo)
				ended <- strings.TrimSpace(string(content))
			}()

			_, err := command.Complete(t.Context(), asking("hi"))
			require.ErrorIs(t, err, c.want)
			select {
			case said := <-ended:
				assert.Equal(t, "started", said)
			case <-time.After(20 * time.Second):
				t.Fatal("the child is still running")
			}
		})
	}
}
