package tests

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/mem-engine/mem/internal/testenv"
)

// screen is a pseudo-terminal with a program running in it.
type screen struct {
	t      *testing.T
	master *os.File
	cmd    *exec.Cmd
	unread string
}

func startOnScreen(t *testing.T, cmd *exec.Cmd) *screen {
	t.Helper()
	// Without blocking, so that reads can have a deadline.
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	require.NoError(t, err)
	require.NoError(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	require.NoError(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 200}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	require.NoError(t, err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer tty.Close()

	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	require.NoError(t, cmd.Start())
	s := &screen{t: t, master: os.NewFile(uintptr(fd), "ptmx"), cmd: cmd}
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), s.master.Close() })
	require.NoError(t, s.master.SetDeadline(time.Now().Add(testenv.Patience)))
	return s
}

func (s *screen) typeKeys(keys string) {
	s.t.Helper()
	_, err := s.master.WriteString(keys)
	require.NoError(s.t, err)
}

// until waits for a text, and returns what was printed before it.
func (s *screen) until(text string) (before string) {
	s.t.Helper()
	buf := make([]byte, 4096)
	for !strings.Contains(s.unread, text) {
		n, err := s.master.Read(buf)
		require.NoError(s.t, err, "waiting for %q after %q", text, s.unread)
		s.unread += string(buf[:n])
	}
	before, s.unread, _ = strings.Cut(s.unread, text)
	return before
}

// finish requires the program to succeed, and returns the rest of what it printed.
func (s *screen) finish() string {
	s.t.Helper()
	rest, _ := io.ReadAll(s.master) // A terminal that has been closed gives an error, not an end.
	require.NoError(s.t, s.cmd.Wait(), "%s", rest)
	return s.unread + string(rest)
}
