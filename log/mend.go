package log

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math/bits"
	"os"
	"slices"

	"github.com/mem-engine/mem/memory"
)

const (
	// mendWork is the number of bytes hashed before a line is given up: some
	// seconds' worth. It covers any byte of a 7 KB line, and any bit of a 40 KB one.
	mendWork = 16 << 30
	// mendFailures is the number of lines given up before a file is.
	mendFailures = 2
)

// Mend puts right the lines of a log in which a single byte has changed, and
// returns their numbers. It tries each change until the line's hashes hold, so a
// mended line is the very one that was written. Other damage is left as it is.
func Mend(ctx context.Context, path string) (mended []int, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var patches []patch
	reader := NewReader(f, Cursor{})
	for failures := 0; failures < mendFailures; {
		at := reader.Cursor()
		_, err := reader.Next()
		if errors.Is(err, io.EOF) || errors.Is(err, ErrTorn) {
			break
		} else if err == nil {
			continue
		} else if !IsDamage(err) {
			return nil, err
		}
		line, sum, err := mendLine(ctx, f, at)
		if err != nil {
			return nil, err
		} else if line == nil {
			failures++
			continue
		}
		patches, mended = append(patches, patch{at.Offset, len(line), line}), append(mended, at.Lines+1)
		at = Cursor{at.Offset + int64(len(line)), at.Lines + 1, sum}
		if _, err := f.Seek(at.Offset, io.SeekStart); err != nil {
			return nil, err
		}
		reader = NewReader(f, at)
	}
	return mended, applyPatches(f, patches)
}

// mendLine returns the line at the cursor as it was written, and its sum, or nil.
func mendLine(ctx context.Context, f *os.File, at Cursor) ([]byte, memory.SHA, error) {
	src := bufio.NewReader(io.NewSectionReader(f, at.Offset, MaxLine))
	var lines [2][]byte
	for i := range lines {
		var err error
		if lines[i], err = src.ReadBytes('\n'); err != nil && !errors.Is(err, io.EOF) {
			return nil, "", err
		}
	}
	s := search{prev: at.Sum, work: mendWork}
	found := s.split(lines[0]) || s.join(lines[0], lines[1]) || s.change(ctx, lines[0])
	if !found {
		return nil, "", ctx.Err()
	}
	return s.line, s.sum, nil
}

// search looks for the line that follows the sum prev.
type search struct {
	prev memory.SHA
	work int64

	line []byte
	sum  memory.SHA
}

func (s *search) try(line []byte) bool {
	s.work -= int64(len(line))
	f, err := parseFrame(line)
	if err != nil || chain(s.prev, f.head) != f.sum {
		return false
	}
	s.line, s.sum = bytes.Clone(line), f.sum
	return true
}

// split supposes that the line's newline became another byte.
func (s *search) split(line []byte) bool {
	for end := 1; end < len(line) && s.work > 0; end++ {
		rest := line[end+1:]
		if (len(rest) == 0 || bytes.HasPrefix(rest, []byte(keyType))) && s.try(append(line[:end:end], '\n')) {
			return true
		}
	}
	return false
}

// join supposes that a byte of the line became a newline.
func (s *search) join(first, second []byte) bool {
	line := slices.Concat(first, second)
	for b := range 256 {
		if line[len(first)-1] = byte(b); s.try(line) {
			return true
		}
	}
	return false
}

// change supposes that any other byte changed, and tries the likelier changes first.
func (s *search) change(ctx context.Context, line []byte) bool {
	for _, likely := range []bool{true, false} {
		for i, was := range line {
			for mask := byte(255); mask > 0; mask-- {
				if likely != (bits.OnesCount8(mask) == 1 || mask == 255) {
					continue
				}
				if line[i] = was ^ mask; line[i] >= ' ' && s.try(line) {
					return true
				}
			}
			if line[i] = was; s.work < 0 || ctx.Err() != nil {
				return false
			}
		}
	}
	return false
}
