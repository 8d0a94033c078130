// Package hook is what a host calls when a session starts, compacts and ends.
//
// A host takes some exit codes as an order to block the user, and Go uses one of
// them for a panic. So a hook's work is always supervised: whatever becomes of
// it, the hook exits 0 in time, and the cause is kept for `mem status`.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/text"
)

// Main runs the hook that mem's arguments name, and returns the exit code. That
// is 0, unless this process is the child of another hook's.
func Main(args []string) int {
	if off := os.Getenv("MEM_DISABLE"); off != "" && off != "0" && off != "false" {
		return 0
	}
	// Neither a host that gives up nor one that has stopped reading changes the exit code.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	line, err := parse(args)
	if os.Getenv(childVariable) != "" {
		return asChild(ctx, line)
	}

	var in host.Call
	var inputErr error
	if line.event == catchUp || term.IsTerminal(int(os.Stdin.Fd())) {
		in.Dir = workingDir(in)
	} else {
		in, inputErr = readInput(ctx, os.Stdin)
	}
	if err == nil {
		var out []byte
		if out, err = supervise(ctx, line, in); json.Valid(out) {
			_, _ = os.Stdout.Write(out) // There is nobody left to tell.
		}
		if line.event == catchUp && err == nil && len(out) == 0 {
			return 0 // It left the work to another process, so it has mended nothing.
		}
	}
	err = errors.Join(withoutStack(inputErr), withoutStack(err))
	report(line.event, err)
	// Without a home the work has failed too, and that was reported.
	if home, homeErr := config.Home(); homeErr == nil {
		report(line.event, note(home, line.event, in.Dir, err))
	}
	return 0
}

// report writes to stderr, which hosts keep in their debug logs.
func report(event string, err error) {
	if err != nil {
		fmt.Fprintf(os.Stderr, "mem: hook %s: %s\n", event, text.Printable(err.Error()))
	}
}
