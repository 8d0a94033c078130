package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheMemoryLimitStaysAboveWhatIsInUse(t *testing.T) {
	const inUse = 200 << 20
	limitMemory()
	assert.Less(t, debug.SetMemoryLimit(-1), int64(inUse))

	held := make([]byte, inUse)
	assert.Eventually(t, func() bool {
		runtime.GC()
		limit := debug.SetMemoryLimit(-1)
		return limit > inUse*3/2 && limit < math.MaxInt64
	}, time.Minute, time.Millisecond)
	runtime.KeepAlive(held)
}
