// Command mem keeps a small, current memory of each project, made from the
// transcripts of coding agents. See "mem help".
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/hook"
)

func main() {
	// Without a home there is nowhere to record a hook's failure, and the hook says so itself.
	if home, _ := config.Home(); hook.Supervise(home, os.Args[1:]) {
		return
	}
	// The first signal lets the work log where it stopped; a second ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(exitCode(run(ctx, os.Args[1:])))
}
