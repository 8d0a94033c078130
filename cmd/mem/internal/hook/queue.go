package hook

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
)

// queue holds a project's requests for an update. However many hooks fire, one
// process serves them, and it ends when none is left.
//
// An update reads the transcripts that hosts have named besides those it finds.
// Each is recorded as a symbolic link, since a link is made whole in one step.
type queue struct{ home, project string }

// requests has a link for each request, until its update is done.
func (q queue) requests() string { return filepath.Join(q.home, "locks", q.project, "_requests") }

// unended has a link for each session that has started and not ended, as a killed host's never does.
func (q queue) unended() string { return filepath.Join(q.home, "locks", q.project, "_unended") }

func (q queue) unendedLink(transcript string) string {
	return filepath.Join(q.unended(), string(memory.Digest(transcript)))
}

func (q queue) tryLock() (*disk.Lock, error) {
	return disk.TryLock(q.requests()+".lock", disk.Exclusive)
}

// begin asks for an update as a session starts. The transcript may be "".
func (q queue) begin(transcript string) error {
	if transcript != "" {
		if err := link(q.unendedLink(transcript), transcript); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return link(filepath.Join(q.requests(), rand.Text()), transcript)
}

// end asks for an update as a session ends. The transcript may be "".
func (q queue) end(transcript string) (request, error) {
	path := filepath.Join(q.requests(), rand.Text())
	if err := link(path, transcript); err != nil {
		return "", err
	}
	return request(path), os.RemoveAll(q.unendedLink(transcript))
}

// request is the path of a link among the requests.
type request string

// await returns when the request has been served, or after the limit. The update goes on either way.
func (r request) await(ctx context.Context, limit time.Duration) {
	disk.PollFor(ctx, limit, func() bool {
		_, err := os.Lstat(string(r))
		return err != nil
	})
}

func link(path, transcript string) error {
	err := os.MkdirAll(filepath.Dir(path), disk.DirMode)
	if err == nil {
		err = os.Symlink(cmp.Or(transcript, "none"), path)
	}
	if err != nil {
		return fmt.Errorf("ask for an update: %w", err)
	}
	return nil
}

func linksIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // No folder is no link.
	return lists.Map(entries, func(entry fs.DirEntry) string { return filepath.Join(dir, entry.Name()) })
}

// serve calls update until there are no requests, unless another process is doing that.
func (q queue) serve(update func(transcripts []string) error) error {
	// A request that comes as the lock is being freed starts no process, so look again after each round.
	for len(linksIn(q.requests())) > 0 {
		lock, err := q.tryLock()
		if lock == nil {
			return err
		}
		err = q.round(update)
		if lock.Unlock(); err != nil {
			return err
		}
	}
	return nil
}

// round serves the requests that there are now. If the update fails, they wait for the next.
func (q queue) round(update func(transcripts []string) error) error {
	sweep(q.unended())
	requests := linksIn(q.requests())
	var transcripts []string
	for _, path := range slices.Concat(requests, linksIn(q.unended())) {
		transcript, _ := os.Readlink(path)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !slices.Contains(transcripts, transcript) {
			transcripts = append(transcripts, transcript)
		}
	}
	if err := update(transcripts); err != nil {
		return err
	}
	for _, served := range requests {
		if err := os.RemoveAll(served); err != nil {
			return err
		}
	}
	return nil
}
