//go:build linux

// Package realhosts tests mem inside the real coding agents, which talk to a
// mock model. scripts/test-hosts.sh installs them and runs these tests; a plain
// `go test` skips them.
package realhosts

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mem-engine/mem/internal/testenv"
)

// hostsDir has Node and the agents that the script installed.
var hostsDir = os.Getenv("MEM_HOSTS_BIN")

// toolsDir has mem and a few of the machine's programs. With hostsDir it is the
// whole PATH, so that no agent of the machine's own can be started.
var toolsDir string

var tools = []string{"sh", "bash", "env", "git", "cat", "ls", "grep", "sed", "dirname", "basename", "uname", "id", "which", "head", "ps", "pgrep"}

func TestMain(m *testing.M) {
	if hostsDir == "" {
		os.Exit(m.Run())
	}
	code := 1
	if err := prepare(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(toolsDir)
	os.Exit(code)
}

func prepare() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("the agents must have no network but loopback: use scripts/test-hosts.sh")
		}
	}
	// What a hook leaves running becomes this process's child, and can be waited for.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	if toolsDir, err = os.MkdirTemp("", "mem-tools-"); err != nil {
		return err
	}
	for _, tool := range tools {
		// An agent that needs one that is missing says so.
		if path, err := exec.LookPath(tool); err == nil {
			if err := os.Symlink(path, filepath.Join(toolsDir, tool)); err != nil {
				return err
			}
		}
	}
	build := exec.Command("go", "build", "-o", filepath.Join(toolsDir, "mem"), "./cmd/mem")
	build.Dir = testenv.Root()
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build mem: %w\n%s", err, out)
	}
	return nil
}
