package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/host"
)

// childVariable is set in the environment of the process that does a hook's work.
const childVariable = "MEM_HOOK_CHILD"

// supervise does a hook's work within its deadline, which is less than the
// timeout that an install gives the host. The output may be of use even with an error.
func supervise(ctx context.Context, line commandLine, in host.Call) ([]byte, error) {
	// Work on a whole transcript can fail in ways that only another process can
	// survive, such as by running out of memory. The rest is small, and too
	// urgent to start a process for; its panics must come back through package beside.
	run, limit := inChild, 20*time.Second
	switch line.event {
	case host.SessionStart, host.AfterTool:
		run, limit = inProcess, 4*time.Second
	case host.SessionEnd:
		run, limit = inProcess, 2*time.Second
	case catchUp:
		limit = 2 * time.Hour
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("stopped after %v", limit))
	defer cancel()
	return run(ctx, line, in)
}

func inProcess(ctx context.Context, line commandLine, in host.Call) ([]byte, error) {
	var out bytes.Buffer
	if err := beside.Until(ctx, func() error { return work(ctx, line, in, &out) }); ctx.Err() == nil {
		return out.Bytes(), err
	}
	return nil, context.Cause(ctx)
}

func inChild(ctx context.Context, line commandLine, in host.Call) ([]byte, error) {
	self, selfErr := os.Executable()
	encoded, encodeErr := json.Marshal(in)
	if err := errors.Join(selfErr, encodeErr); err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, self, line.args...)
	cmd.Env = append(os.Environ(), childVariable+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(encoded), &stdout, &stderr
	// The child is first asked to stop, so that it can end its own children.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return stdout.Bytes(), context.Cause(ctx)
	case stderr.Len() == 0:
		return stdout.Bytes(), err
	}
	return stdout.Bytes(), errors.New(strings.TrimSpace(stderr.String()))
}

// withoutStack returns an error up to its first blank line. After a panic or a crash, the stack follows that.
func withoutStack(err error) error {
	if err == nil {
		return nil
	}
	cause, _, _ := strings.Cut(err.Error(), "\n\n")
	return errors.New(cause)
}

// asChild is the other side of inChild, and returns the exit code.
func asChild(ctx context.Context, line commandLine) int {
	// What this process starts in turn is no child of a hook in this sense.
	var in host.Call
	err := errors.Join(os.Unsetenv(childVariable), json.NewDecoder(os.Stdin).Decode(&in))
	if err == nil {
		err = work(ctx, line, in, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}
