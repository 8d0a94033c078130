package main

import (
	"os"
	"runtime/debug"
)

// tuneCollector trades memory for time. mem keeps little and makes much garbage,
// so by default the collector would run hundreds of times in one update.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(600)
		debug.SetMemoryLimit(180 << 20)
	}
}
