// Package tests drives the real binary, and the public packages, as users do.
package tests

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
)

// binary is the mem that the tests run.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "mem-bin-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "mem")
	build := exec.Command("go", "build", "-o", binary, "./cmd/mem")
	build.Dir = testenv.Root()
	code := 1
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build mem: %v\n%s", err, out)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// user is someone with a home folder of their own, and nothing from the machine but its PATH.
type user struct {
	t testing.TB
	// home is HOME, store is MEM_HOME, and dir the working folder, whose project is "app".
	home, store, dir string
	env              []string
	// patience is how long a mem may run.
	patience time.Duration
}

func newUser(t testing.TB) *user {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	u := &user{t: t, home: home, store: filepath.Join(home, "store"), dir: filepath.Join(home, "app"), patience: 5 * time.Minute}
	if _, benchmark := t.(*testing.B); benchmark || os.Getenv("MEM_LIVE_URL") != "" {
		u.patience = time.Hour
	}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "MEM_HOME=" + u.store}
	require.NoError(t, os.Mkdir(u.dir, 0o700))
	return u
}

// outcome is what a command did.
type outcome struct {
	stdout, stderr string
	code           int
}

// command returns a mem that has not been started. It is killed if it hangs, or outlives the test.
func (u *user) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), u.patience)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

// program returns any other program, in the user's folder and environment.
func (u *user) program(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

// progressLine matches what mem prints, or not, by how busy the machine is.
var progressLine = regexp.MustCompile(`(?m)^[a-z]+: \d+ of \d+ (files|chunks|memories|rows|MB)\n`)

// feed runs mem with the given standard input. The outcome has no line of progress.
func (u *user) feed(stdin string, args ...string) outcome {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(u.t, err)
	}
	return outcome{stdout.String(), progressLine.ReplaceAllString(stderr.String(), ""), cmd.ProcessState.ExitCode()}
}

// run runs mem, whatever comes of it.
func (u *user) run(args ...string) outcome {
	u.t.Helper()
	return u.feed("", args...)
}

// ok runs mem, requires success, and returns its standard output.
func (u *user) ok(args ...string) string {
	u.t.Helper()
	out := u.run(args...)
	require.Zero(u.t, out.code, "mem %s\n%s%s", strings.Join(args, " "), out.stdout, out.stderr)
	return out.stdout
}

// fails runs mem, requires the exit status, and returns its standard error.
func (u *user) fails(code int, args ...string) string {
	u.t.Helper()
	out := u.run(args...)
	require.Equal(u.t, code, out.code, "mem %s\n%s%s", strings.Join(args, " "), out.stdout, out.stderr)
	return out.stderr
}

// decoded runs mem with --json, requires success, and decodes what it prints.
func decoded[T any](u *user, args ...string) T {
	u.t.Helper()
	var value T
	require.NoError(u.t, json.Unmarshal([]byte(u.ok(append([]string{"--json"}, args...)...)), &value))
	return value
}

// write makes a file under the home folder, and returns its path.
func (u *user) write(name, content string) string {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// configure writes the user's settings.
func (u *user) configure(format string, args ...any) {
	u.t.Helper()
	u.write(".config/mem/config.toml", fmt.Sprintf(format, args...))
}

// snapshot returns the content of every file under a folder, by relative path.
func snapshot(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}
