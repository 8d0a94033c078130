package log

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// The streams that are not a standing query's.
const (
	Evidence    = "_evidence"
	Synthesis   = "_synthesis"
	Sessions    = "_sessions"
	Ask         = "_ask"
	NewRules    = "_new-rules"
	Corrections = "_corrections"
	Forgotten   = "_forgotten"
	History     = "_history"
)

const (
	extension  = ".jsonl"
	timeLayout = "20060102T150405.000000Z"
	maxName    = 100
)

// CheckName says why a name cannot be a project's or a query's, which become
// folders. Names that start with an underscore are kept for mem's own.
func CheckName(name string) error {
	if name == "" || len(name) > maxName {
		return fmt.Errorf("%q must be 1 to %d bytes long", name, maxName)
	}
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (i == 0 || !strings.ContainsRune("._-", r)) {
			return fmt.Errorf("%q must start with a letter or digit, and hold only those, '.', '_' and '-'", name)
		}
	}
	return nil
}

// Path returns the file of a run in a stream's folder.
func Path(dir, runID string) string { return filepath.Join(dir, runID+extension) }

// Runs returns the ids of the runs in a stream's folder, oldest first.
func Runs(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	names, err := f.Readdirnames(0)
	var ids []string
	for _, name := range names {
		// A hidden file is another program's, such as an archiver's.
		if id, ok := strings.CutSuffix(name, extension); ok && name[0] != '.' {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, err
}

// RunTime returns the time at which a run began, or zero for a malformed id.
func RunTime(runID string) time.Time {
	stamp, _, _ := strings.Cut(runID, "-")
	t, _ := time.Parse(timeLayout, stamp)
	return t
}

// newRunID returns an id that sorts after the given one, even if the clock has gone back.
func newRunID(after string) string {
	now := time.Now().UTC()
	if earliest := RunTime(after).Add(time.Microsecond); now.Before(earliest) {
		now = earliest
	}
	return fmt.Sprintf("%s-%04x", now.Format(timeLayout), rand.N(1<<16))
}
