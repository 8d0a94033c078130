// Package testenv helps the tests of every package.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// Root returns the top folder of the module.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Corpus returns a path in the corpus of real transcripts, which is kept beside
// the checkout and not in it. It skips the test if that is absent.
func Corpus(t testing.TB, parts ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{Root(), "..", "shared", "corpus"}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipping: the corpus is not at %s", path)
	}
	return path
}

// longSwitch is the variable that turns the long tests on. CI sets it.
const longSwitch = "MEM_TEST_LONG"

// Scaled returns the first value if the long tests are on, and otherwise the second.
func Scaled[T any](long, short T) T {
	if os.Getenv(longSwitch) == "" {
		return short
	}
	return long
}

// SkipUnlessLong skips a test that takes many seconds, unless the long tests are on.
func SkipUnlessLong(t testing.TB) {
	t.Helper()
	if os.Getenv(longSwitch) == "" {
		t.Skipf("skipping a long test; set %s=1", longSwitch)
	}
}

// Stride returns the step of a loop over every byte, page or operation: 1 if the
// long tests are on, and otherwise short, so that a sample is still tried.
func Stride(short int) int { return Scaled(1, short) }

// Patience is how long a test waits for what should happen at once, on however busy a machine.
const Patience = 2 * time.Minute

// Await waits for a channel to be closed, and fails the test if that does not happen. Any goroutine may call it.
func Await(t testing.TB, closed <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-closed:
	case <-time.After(Patience):
		t.Errorf("gave up waiting for %s", what)
	}
}
