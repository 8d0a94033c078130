package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector trades memory for time. mem keeps little and makes much garbage,
// so by default the collector would run hundreds of times in one update.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(600)
		limitMemory()
	}
}

// limitMemory sets the limit, now and after every collection. It stays well above
// what is in use: at a limit that it cannot meet, the collector never rests.
func limitMemory() {
	const usual = 160 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(usual, int64(live[0].Value.Uint64())*7/4))
	runtime.AddCleanup(new(*byte), func(struct{}) { limitMemory() }, struct{}{})
}
