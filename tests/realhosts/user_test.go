//go:build linux

package realhosts

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
)

// patience is how long a program may take. It is only there to end one that hangs.
const patience = 4 * time.Minute

// user has a new home folder, a new repository in it, and one agent, set up to talk to a mock model.
type user struct {
	t         *testing.T
	agent     agent
	model     *model
	home, dir string
	env       []string
}

func newUser(t *testing.T, a agent) *user {
	if hostsDir == "" {
		t.Skip("skipping: scripts/test-hosts.sh runs the real agents")
	}
	home, err := filepath.EvalSymlinks(t.ArtifactDir())
	require.NoError(t, err)
	u := &user{t: t, agent: a, home: home, dir: filepath.Join(home, "shop"), model: newModel(t, filepath.Join(home, "requests"))}
	path := toolsDir + ":" + hostsDir
	u.env = []string{
		"PATH=" + path, "HOME=" + home, "MEM_HOME=" + filepath.Join(home, "store"), "TMPDIR=" + filepath.Join(home, "tmp"),
		"SHELL=" + filepath.Join(toolsDir, "bash"), "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
	}
	u.write("tmp/.keep", "")
	// Some agents start a login shell, which takes the machine's PATH.
	u.write(".profile", "export PATH="+path+"\n")
	u.write("shop/check.sh", checkScript)
	gittest.New(t, u.dir)
	a.setUp(u)
	return u
}

// write makes a file under the home folder.
func (u *user) write(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u.t, os.WriteFile(path, []byte(content), 0o700))
}

// read returns a file under the home folder.
func (u *user) read(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(filepath.Join(u.home, name))
	require.NoError(u.t, err)
	return string(data)
}

// command returns a program of the user's PATH, not yet started.
func (u *user) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.t.Context(), patience)
	u.t.Cleanup(cancel)
	dir := hostsDir
	if name == "mem" {
		dir = toolsDir
	}
	cmd := exec.CommandContext(ctx, filepath.Join(dir, name), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = u.dir, u.env, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = patience
	return cmd
}

// run requires a program to succeed, and returns once all that it started has ended.
func (u *user) run(cmd *exec.Cmd) (stdout, stderr string) {
	u.t.Helper()
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	err := cmd.Run()
	u.settle()
	require.NoError(u.t, err, "%s\n%s%s", strings.Join(cmd.Args, " "), &out, &errs)
	return out.String(), errs.String()
}

// settle waits for the processes that outlived their parents, such as a hook's update.
func (u *user) settle() {
	u.t.Helper()
	require.Eventually(u.t, func() bool {
		_, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		return errors.Is(err, syscall.ECHILD)
	}, patience, 5*time.Millisecond, "a process is still running")
}

// mem runs mem, and returns what it printed, warnings included.
func (u *user) mem(args ...string) string {
	u.t.Helper()
	stdout, stderr := u.run(u.command("mem", args...))
	return stdout + stderr
}

// ask starts a session, in which the model gives the replies and then says that
// it is done. It returns the requests that the model answered.
func (u *user) ask(prompt string, replies ...reply) []request {
	u.t.Helper()
	return u.converse(u.agent.start(u, prompt, false), replies)
}

// askAgain is like ask, but resumes the latest session.
func (u *user) askAgain(prompt string, replies ...reply) []request {
	u.t.Helper()
	return u.converse(u.agent.start(u, prompt, true), replies)
}

func (u *user) converse(cmd *exec.Cmd, replies []reply) []request {
	u.t.Helper()
	if len(replies) == 0 || replies[len(replies)-1].tool != "" {
		replies = append(replies, reply{text: "Done."})
	}
	u.model.script(replies)
	stdout, stderr := u.run(cmd)
	requests := u.model.answered()
	require.GreaterOrEqual(u.t, len(requests), len(replies), "the agent stopped early:\n%s%s", stdout, stderr)
	return requests
}
