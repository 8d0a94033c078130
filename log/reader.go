package log

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/mem-engine/mem/memory"
)

// Cursor is a place between two lines of a log. The zero value is its start.
type Cursor struct {
	Offset int64
	// Lines counts the lines before the cursor, and Sum is the last one's.
	Lines int
	Sum   memory.SHA
}

// ErrTorn says that a log ends in part of a line, as a crash can leave it.
var ErrTorn = errors.New("the last line is unfinished")

// Reader reads the lines of one log and checks their chain. It leaves the order
// and the meaning of the records to the caller.
type Reader struct {
	src    *bufio.Reader
	cursor Cursor
	long   []byte
	// headSize is the length of the last line up to its sum.
	headSize int
	// adrift is set after a damaged line, which may have a wrong sum or have
	// swallowed others. The next is taken on trust, so that one fault is reported once.
	adrift bool
	// shift is how far seq is ahead of the count of lines, once damage has merged or split some.
	shift int
}

// NewReader returns a reader of src, which must be positioned at from.
func NewReader(src io.Reader, from Cursor) *Reader {
	size := int64(64 << 10)
	// Most logs are tiny, and the start of a session reads many.
	if f, ok := src.(fs.File); ok {
		if info, err := f.Stat(); err == nil {
			size = min(size, max(info.Size(), 512))
		}
	}
	return &Reader{src: bufio.NewReaderSize(src, int(size)), cursor: from}
}

// Cursor returns the place after the last whole line that was read.
func (r *Reader) Cursor() Cursor { return r.cursor }

// Next returns the next record, io.EOF at the end, or [ErrTorn].
//
// After [ErrFraming], [ErrChain] or [ErrBody] the reader can go on. With the
// last two, the record holds what could be read.
func (r *Reader) Next() (Record, error) {
	line, size, err := r.readLine()
	if err != nil {
		return Record{}, err
	}
	before, adrift := r.cursor, r.adrift
	if before.Lines == 0 {
		if err := checkFormat(line); err != nil && !formatFlipped(line) {
			return Record{}, err
		}
	}
	f, damage := parseFrame(line)
	r.cursor, r.headSize = Cursor{before.Offset + int64(size), before.Lines + 1, f.sum}, len(f.head)
	if r.adrift = damage != nil; errors.Is(damage, ErrFraming) {
		return Record{}, damage
	}

	record, err := f.record()
	if err != nil {
		r.adrift = true
		return Record{}, err
	}
	record.Offset, record.Size = before.Offset, size
	switch {
	case adrift:
		r.shift = f.seq - before.Lines
	case chain(before.Sum, f.head) != f.sum:
		r.adrift = true
		return record, ErrChain
	case f.seq != before.Lines+r.shift:
		r.adrift = true
		return record, fmt.Errorf("%w: seq is %d, not %d", ErrChain, f.seq, before.Lines+r.shift)
	}
	return record, damage
}

// readLine returns a line that is valid until the next call, and its size. A
// line over the limit is passed over, and returned empty.
func (r *Reader) readLine() (line []byte, size int, err error) {
	r.long = r.long[:0]
	for {
		part, err := r.src.ReadSlice('\n')
		size += len(part)
		if err == nil && size == len(part) {
			return part, size, nil
		}
		if size <= MaxLine {
			r.long = append(r.long, part...)
		} else {
			r.long = r.long[:0]
		}
		switch {
		case err == nil || errors.Is(err, io.EOF) && lostNewline(r.long):
			return r.long, size, nil
		case errors.Is(err, io.EOF) && size > 0:
			return nil, size, ErrTorn
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, size, err
		}
	}
}

// lostNewline reports whether tail is a whole line with another byte in place
// of its newline. That is damage: a torn write leaves only a prefix.
func lostNewline(tail []byte) bool {
	if len(tail) == 0 {
		return false
	}
	last := len(tail) - 1
	_, err := parseFrame(append(tail[:last:last], '\n'))
	return err == nil
}
