// Command mem keeps a small, current memory of each project, made from the
// transcripts of coding agents. See "mem help".
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/mem-engine/mem/cmd/mem/internal/hook"
)

func main() {
	tuneCollector()
	// A hook exits 0 whatever its command line, so it does not go the way of the others.
	if hook.Is(os.Args[1:]) {
		os.Exit(hook.Main(os.Args[1:]))
	}
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// A model's command has no terminal, so mem has to end it on a hang-up, unless under nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	// The first signal lets the work log where it stopped; a second ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	os.Exit(exitCode(run(ctx, os.Args[1:])))
}
