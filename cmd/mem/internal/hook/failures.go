package hook

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/userfile"
)

// Failure is something that went wrong in a hook.
type Failure struct {
	Event string `json:"event"`
	// Dir is the session's folder.
	Dir   string `json:"folder"`
	Error string `json:"error"`
	// Count is how often it has happened, and Time is the last time.
	Count int       `json:"count"`
	Time  time.Time `json:"time"`
	// Mended says that the hook has worked there since.
	Mended bool `json:"mended"`
}

// String returns the failure as one line.
func (f Failure) String() string {
	line := fmt.Sprintf("hook %s failed in %s at %s", f.Event, f.Dir, f.Time.Local().Format("2006-01-02 15:04"))
	if f.Count > 1 {
		line += fmt.Sprintf(" (%d times)", f.Count)
	}
	if f.Mended {
		line += ", and has worked since"
	}
	return text.Printable(line + ": " + f.Error)
}

const (
	maxFailures = 20
	// A failure is shown for a week, or for a day if the hook has worked since.
	shownFor, shownMendedFor = 7 * 24 * time.Hour, 24 * time.Hour
)

// failuresFile is outside the projects' stores, since a broken one is among the things to report.
func failuresFile(home string) string { return filepath.Join(home, "cache", "_hooks.json") }

// Failures returns the hooks' recent failures in all projects, the latest first.
func Failures(home string) []Failure {
	failures := append([]Failure{}, userfile.ReadJSON[[]Failure](failuresFile(home))...)
	return slices.DeleteFunc(failures, func(f Failure) bool {
		return time.Since(f.Time) > shownFor || f.Mended && time.Since(f.Time) > shownMendedFor
	})
}

// note records how a hook ended. A success writes nothing unless it mends a failure.
func note(home, event, dir string, failure error) error {
	open := func(f Failure) bool { return f.Event == event && f.Dir == dir && !f.Mended }
	if failure == nil && !slices.ContainsFunc(Failures(home), open) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	lock, err := disk.AwaitLock(ctx, filepath.Join(home, "locks", "_hooks.lock"), disk.Exclusive)
	if err != nil {
		return fmt.Errorf("record how the hook ended: %w", err)
	}
	defer lock.Unlock()

	failures := Failures(home)
	if failure == nil {
		for i, f := range failures {
			failures[i].Mended = f.Mended || open(f)
		}
	} else {
		failures = withFailure(failures, Failure{
			Event: event, Dir: dir, Error: text.Shorten(text.Line(strings.ReplaceAll(failure.Error(), "\n", "; ")), 500), Count: 1, Time: time.Now().UTC(),
		})
	}
	return userfile.WriteJSON(failuresFile(home), failures)
}

// withFailure puts a failure first, in place of an earlier one like it.
func withFailure(failures []Failure, latest Failure) []Failure {
	if i := slices.IndexFunc(failures, func(f Failure) bool {
		return f.Event == latest.Event && f.Dir == latest.Dir && f.Error == latest.Error
	}); i >= 0 {
		latest.Count += failures[i].Count
		failures = slices.Delete(failures, i, i+1)
	}
	return slices.Insert(failures[:min(len(failures), maxFailures-1)], 0, latest)
}
