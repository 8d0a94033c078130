package tests

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
	"github.com/mem-engine/mem/internal/testenv"
)

// newDeveloper returns a user whose working folder is a git repository.
func newDeveloper(t testing.TB) *user {
	u := newUser(t)
	gittest.New(t, u.dir)
	return u
}

// in returns the same user in another folder.
func (u *user) in(dir string) *user {
	there := *u
	there.dir = dir
	return &there
}

// sessionHere starts a session in the working folder, so many days ago.
func (u *user) sessionHere(id string, daysAgo int) *session {
	s := newSession(id, time.Now().AddDate(0, 0, -daysAgo).Format(time.DateOnly))
	s.cwd = u.dir
	return s
}

// keep writes a session where Claude Code would, and returns its path.
func (u *user) keep(s *session) string {
	u.t.Helper()
	folder := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(s.cwd, "-")
	return u.write(filepath.Join(".claude/projects", folder, s.id+".jsonl"), s.String())
}

// startHook starts a hook's process. Wait returns what it printed once it has
// exited, and settle returns when every process that it started has too.
func (u *user) startHook(cmd *exec.Cmd, stdin io.Reader) (wait func() outcome, settle func()) {
	u.t.Helper()
	// All of them inherit one end of this pipe, so the other ends with the last.
	ended, inherited, err := os.Pipe()
	require.NoError(u.t, err)
	var stdout, stderr bytes.Buffer
	cmd.ExtraFiles = []*os.File{inherited}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	require.NoError(u.t, cmd.Start())
	require.NoError(u.t, inherited.Close())
	wait = func() outcome {
		_ = cmd.Wait() // The exit code says it all.
		return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	}
	return wait, func() {
		defer ended.Close()
		require.NoError(u.t, ended.SetReadDeadline(time.Now().Add(testenv.Patience)))
		_, err := io.ReadAll(ended)
		require.NoError(u.t, err, "a process that the hook started is still running")
	}
}

// runHook runs a hook's process and all that it starts, and requires exit code 0.
func (u *user) runHook(cmd *exec.Cmd, stdin io.Reader) outcome {
	u.t.Helper()
	wait, settle := u.startHook(cmd, stdin)
	out := wait()
	settle()
	require.Zero(u.t, out.code, out.stderr)
	return out
}

// hook calls `mem hook` with a host's input, and returns the context that it adds.
func (u *user) hook(event string, input object) string {
	u.t.Helper()
	out := u.runHook(u.command("hook", event), u.hookInput(input))
	require.Empty(u.t, out.stderr)
	return addedContext(u.t, out.stdout, "SessionStart")
}

func (u *user) hookInput(fields object) io.Reader {
	input := object{"session_id": "new", "transcript_path": nil, "cwd": u.dir}
	maps.Copy(input, fields)
	data, err := json.Marshal(input)
	require.NoError(u.t, err)
	return bytes.NewReader(data)
}

// addedContext reads a hook's output as strictly as the strictest host does.
func addedContext(t testing.TB, stdout, event string) string {
	t.Helper()
	if stdout == "" {
		return ""
	}
	var output struct {
		Specific struct {
			Event   string `json:"hookEventName"`
			Context string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	decoder := json.NewDecoder(strings.NewReader(stdout))
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&output), stdout)
	require.Equal(t, event, output.Specific.Event)
	require.Less(t, len(stdout), 10_000)
	return output.Specific.Context
}

// playedHost does what a host's documentation says: it reads its settings, and
// gives the shell each command that is registered for an event.
type playedHost struct {
	*user
	name string
}

func (h playedHost) fire(event string, fields object) (context string) {
	h.t.Helper()
	file := cmp.Or(map[string]string{"codex": "hooks.json"}[h.name], "settings.json")
	data, err := os.ReadFile(filepath.Join(h.home, "."+h.name, file))
	require.NoError(h.t, err)
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	require.NoError(h.t, json.Unmarshal(data, &settings))
	fields["hook_event_name"] = event
	for _, group := range settings.Hooks[event] {
		for _, handler := range group.Hooks {
			out := h.runHook(h.program("sh", "-c", handler.Command), h.hookInput(fields))
			require.Empty(h.t, out.stderr)
			context += addedContext(h.t, out.stdout, event)
		}
	}
	return context
}
