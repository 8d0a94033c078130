package summary

import (
	"os"
	"runtime/debug"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

// No text is known to cause a panic, so the agent's words lie in memory that may not be read.
func TestAPanicInReadingReachesTheCaller(t *testing.T) {
	page, err := syscall.Mmap(-1, 0, os.Getpagesize(), syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(t, err)
	defer func() { assert.NoError(t, syscall.Munmap(page)) }()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	rows := []memory.Row{{Role: memory.RoleAssistant, Text: unsafe.String(&page[0], 100)}}
	assert.Panics(t, func() { Read(rows, 1000) })
}
