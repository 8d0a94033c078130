package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
)

const modulePath = "github.com/mem-engine/mem"

// tool runs a build tool with extra variables, and returns its last line of output.
func tool(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", args, out)
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return lines[len(lines)-1]
}

// runProgram runs another build of mem as a new user, outside the checkout.
func runProgram(u *user, program string, args ...string) (string, error) {
	out, err := u.program(program, args...).CombinedOutput()
	return string(out), err
}

func requireMainJob(t *testing.T, program string) {
	t.Helper()
	u := newUser(t)
	out, err := runProgram(u, program, "update", u.save(firstDay()))
	require.NoError(t, err, out)
	assert.Contains(t, out, "Always use pnpm")
	out, err = runProgram(u, program, "verify")
	require.NoError(t, err, out)
}

// TestShipping installs the committed code in each way that the README gives.
func TestShipping(t *testing.T) {
	testenv.SkipUnlessLong(t) // It compiles SQLite again.
	clone := filepath.Join(t.TempDir(), "clone")
	tool(t, ".", nil, "git", "clone", "--quiet", testenv.Root(), clone)
	// With paths trimmed, the three builds share one compilation.
	flags := "GOFLAGS=-trimpath -modcacherw"

	t.Run("go install in a clone", func(t *testing.T) {
		bin := t.TempDir()
		tool(t, clone, []string{flags, "GOBIN=" + bin}, "go", "install", "./cmd/mem")
		requireMainJob(t, filepath.Join(bin, "mem"))
	})

	t.Run("go install from a git URL", func(t *testing.T) {
		bin := t.TempDir()
		tool(t, clone, nil, "go", "mod", "download")
		downloads := filepath.Join(tool(t, clone, nil, "go", "env", "GOMODCACHE"), "cache", "download")
		tool(t, bin, []string{
			flags, "GOBIN=" + bin, "GOMODCACHE=" + t.TempDir(), "GOPROXY=file://" + downloads, "GOSUMDB=off", "GOPRIVATE=" + modulePath,
			"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		}, "go", "install", modulePath+"/cmd/mem@"+tool(t, clone, nil, "git", "rev-parse", "HEAD"))
		requireMainJob(t, filepath.Join(bin, "mem"))
	})

	t.Run("release archive", func(t *testing.T) {
		out := t.TempDir()
		archive := tool(t, out, nil, filepath.Join(clone, "scripts", "release.sh"), "v9.9.9", out)
		tool(t, out, nil, "tar", "-xzf", archive)
		program := filepath.Join(strings.TrimSuffix(archive, ".tar.gz"), "mem")
		requireMainJob(t, program)

		version, err := runProgram(newUser(t), program, "--version")
		require.NoError(t, err)
		assert.Contains(t, version, "v9.9.9")
	})

	t.Run("without cgo", func(t *testing.T) {
		u := newUser(t)
		program := filepath.Join(u.home, "mem")
		tool(t, clone, []string{"CGO_ENABLED=0"}, "go", "build", "-o", program, "./cmd/mem")
		out, err := runProgram(u, program, "update", u.save(firstDay()))
		require.Error(t, err)
		assert.Contains(t, out, "built without cgo")
		assert.NoDirExists(t, filepath.Join(u.store, "log"))
	})
}
