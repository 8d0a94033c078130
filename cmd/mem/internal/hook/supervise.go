// Package hook is what a host calls when a session starts, compacts and ends.
//
// A host takes some exit codes as an order to block the user, and Go uses one of
// them for a panic. So the process that a host starts only supervises: the work
// is done by a child, and whatever becomes of that is recorded for `mem status`.
package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/mem-engine/mem/internal/text"
)

// The events.
const (
	SessionStart = "session-start"
	PreCompact   = "pre-compact"
	BeforePrompt = "before-prompt"
	SessionEnd   = "session-end"
	// CatchUp is the update that the others start in the background.
	CatchUp = "catch-up"
)

// deadline returns how long an event's work may take. It is less than the
// timeout that an install gives the host.
func deadline(event string) time.Duration {
	switch event {
	case PreCompact, BeforePrompt:
		return 20 * time.Second
	case SessionEnd:
		return 2 * time.Second
	case CatchUp:
		return 2 * time.Hour
	}
	return 4 * time.Second
}

// workerVariable is set in the environment of the child.
const workerVariable = "MEM_HOOK_WORKER"

// Supervise runs mem with the given arguments as a child, if they are those of
// a hook, and reports whether they were. The caller must then exit 0. Home is
// the store's folder, or empty if that is unknown.
func Supervise(home string, args []string) bool {
	event, ok := eventOf(args)
	if !ok || os.Getenv(workerVariable) != "" {
		return false
	}
	if off := os.Getenv("MEM_DISABLE"); off != "" && off != "0" && off != "false" {
		return true
	}
	// Neither a host that has stopped reading nor one that gives up makes the exit code other than 0.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()

	in, inputErr := Input{Dir: workingDir("")}, error(nil)
	if event != CatchUp && !term.IsTerminal(int(os.Stdin.Fd())) {
		in, inputErr = readInput(os.Stdin)
	}
	out, err := runWorker(ctx, args, in, deadline(event))
	if json.Valid(out) {
		_, _ = os.Stdout.Write(out) // There is nobody left to tell.
	}
	if err = errors.Join(inputErr, err); err != nil {
		fmt.Fprintf(os.Stderr, "mem: hook %s: %s\n", event, text.Printable(err.Error()))
	}
	if home != "" {
		if err := note(home, event, in.Dir, err); err != nil {
			fmt.Fprintln(os.Stderr, "mem:", err)
		}
	}
	return true
}

// eventOf reports whether the arguments call a hook, and names the event. A
// request for help is left to the ordinary command line.
func eventOf(args []string) (event string, isHook bool) {
	var words []string
	for i := 0; i < len(args); i++ {
		switch name := strings.TrimLeft(args[i], "-"); {
		case name == args[i]:
			words = append(words, name)
		case name == "project" || name == "config":
			i++
		case name == "help" || name == "h":
			return "", false
		}
	}
	if len(words) == 0 || words[0] != "hook" {
		return "", false
	}
	known := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{SessionStart, PreCompact, BeforePrompt, SessionEnd, CatchUp}, word)
	})
	if known < 0 {
		return "unknown", true
	}
	return words[known], true
}

// runWorker returns what the child printed, which may be of use even if it failed.
func runWorker(ctx context.Context, args []string, in Input, limit time.Duration) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("stopped after %v", limit))
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Env = append(os.Environ(), workerVariable+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	// The child is first asked to stop, so that it can end its own children.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 250 * time.Millisecond
	switch err := cmd.Run(); {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return stdout.Bytes(), context.Cause(ctx)
	default:
		return stdout.Bytes(), causeIn(stderr.String(), err)
	}
}

// causeIn picks the reason for a failure from what the child wrote to stderr.
func causeIn(stderr string, exit error) error {
	cause := exit.Error()
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			return errors.New(strings.TrimSpace(line))
		}
		if message, ok := strings.CutPrefix(line, "mem: "); ok {
			cause = strings.TrimSpace(message)
		}
	}
	return errors.New(cause)
}
