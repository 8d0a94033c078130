//go:build unix

package chat

import (
	"os/exec"
	"syscall"
)

// inOwnGroup makes cancelling cmd end its children too. A session of its own also
// keeps it from prompting on the user's terminal.
func inOwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
