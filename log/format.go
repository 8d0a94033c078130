package log

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
)

// Format is the version of the log format that this package writes.
const Format = 1

// opening is how a log of any format begins. Its version follows.
const opening = keyType + typeRun + keySeq + `0,"format":`

// ErrNewerFormat says that a log was written by a later release.
var ErrNewerFormat = errors.New("written by a newer version of mem")

// CheckFormat returns [ErrNewerFormat] if the file says that it is of a later
// format. It reads only the first few bytes, and judges nothing else.
func CheckFormat(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, int64(len(opening))+10))
	if err != nil {
		return err
	}
	return checkFormat(start)
}

func checkFormat(line []byte) error {
	rest, ok := bytes.CutPrefix(line, []byte(opening))
	digits, _, _ := bytes.Cut(rest, []byte(","))
	if format, err := strconv.Atoi(string(digits)); ok && err == nil && format > Format {
		return fmt.Errorf("log format %d: %w", format, ErrNewerFormat)
	}
	return nil
}

// formatFlipped reports whether a first line that names a later format is one of
// ours with that digit damaged. A later format may frame and hash its lines in
// any way, so nothing less is evidence of damage.
func formatFlipped(line []byte) bool {
	restored := slices.Clone(line)
	restored[len(opening)] = '0' + Format
	f, err := parseFrame(restored)
	return err == nil && chain("", f.head) == f.sum
}
