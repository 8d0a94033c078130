package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/levels"
)

const (
	// inputWait is how long a host has to write its input.
	inputWait = 500 * time.Millisecond
	// inputLimit leaves room for a long prompt.
	inputLimit = 32 << 20
)

// readInput reads one JSON object, and does not wait for the stream to close.
// When it fails, the input still names the working folder.
func readInput(ctx context.Context, stream io.Reader) (host.Call, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, inputWait, fmt.Errorf("none came within %v", inputWait))
	defer cancel()
	var in, read host.Call
	err := beside.Until(ctx, func() (err error) {
		var data json.RawMessage
		if err = json.NewDecoder(io.LimitReader(stream, inputLimit)).Decode(&data); err == nil {
			user, _ := host.CurrentUser() // With no home folder, the hosts' files are just not found.
			read, err = host.ReadCall(data, user)
		}
		return err
	})
	if err == nil || ctx.Err() == nil { // or else the reader may still be at work
		in = read
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("it is empty")
	}
	if err != nil {
		err = fmt.Errorf("read the host's input: %w", err)
	}
	in.Transcript = transcriptPath(in)
	in.Dir = workingDir(in)
	return in, err
}

// transcriptPath returns the transcript's absolute path, or "". Hosts' own
// examples of their input have one that starts with ~.
func transcriptPath(in host.Call) string {
	path := config.UnderHome(in.Transcript)
	if path != "" && !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(in.Dir, path)) // With no working folder, there is no such file.
	}
	return path
}

// workingDir returns the folder that says which project a session is in. An
// agent can change folder, but its transcript belongs to where it started.
func workingDir(in host.Call) string {
	dir, _ := filepath.Abs(in.Dir) // If that fails, the project cannot be found, which is reported.
	start := host.ProjectDir()
	if !filepath.IsAbs(start) || start == dir {
		return dir
	}
	there, inCheckout := git.Find(project.Physical(dir))
	if inCheckout && there.Main() == project.RootOf(start) {
		return dir // It may be a worktree, with a contract and a branch of its own.
	}
	// The variable can be inherited from another session, so it needs a second witness.
	if !inCheckout && project.Within(dir, start) {
		return start
	}
	if headers, err := levels.Headers(in.Transcript); err == nil && len(headers) == 1 && headers[0].Dir == start {
		return start
	}
	return dir
}
