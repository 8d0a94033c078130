package steady_test

import (
	"math"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/steady"
	"github.com/mem-engine/mem/internal/testenv"
)

func TestTheyAreCloseToTheRealFunctions(t *testing.T) {
	for x := -12.0; x <= 12; x += 0.25 {
		assert.InDelta(t, 1/(1+math.Exp(-x)), steady.Logistic(float32(x)), 0.001, x)
		assert.InDelta(t, x, steady.Log2(math.Exp2(x)), 0.01, x)
	}
	assert.Equal(t, 3.0, steady.Log2(8))
}

// The compiler fuses a product with a sum wherever it may on arm64, and nowhere on plain amd64.
func TestTheCodeThatRanksFusesNoProduct(t *testing.T) {
	testenv.SkipUnlessLong(t)
	build := exec.Command("go", "build", "-o", os.DevNull, "-gcflags=-S",
		"./internal/steady", "./internal/prose", "./internal/ledger", "./internal/train", "./loop/extractive")
	build.Dir, build.Env = testenv.Root(), append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	require.NoError(t, err)
	require.Contains(t, string(listing), "FMULS", "the listing has the arithmetic")
	assert.Empty(t, regexp.MustCompile(`\(\S+\)\s+FN?M(ADD|SUB)[SD]`).FindAllString(string(listing), -1))
}
